package shop;

import org.junit.After;
import org.junit.AfterClass;
import org.junit.Assert;
import org.junit.Assume;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Ignore;
import org.junit.Test;

public class PlainTest {
    public PlainTest() {
        Till.note("new");
    }

    @BeforeClass
    public static void open() {
        Till.note("open");
    }

    @AfterClass
    public static void close() {
        Till.note("close");
    }

    @Before
    public void before() {
        Till.note("before");
    }

    @After
    public void after() {
        Till.note("after");
    }

    @Test(timeout = 600_000)
    public void timed() {
        Till.note("timed");
    }

    @Test
    public void fails() {
        Till.failing();
        Assert.fail();
    }

    @Test
    public void assumes() {
        Till.skipping();
        Assume.assumeTrue(false);
    }

    @Test
    @Ignore
    public void ignored() {}
}
