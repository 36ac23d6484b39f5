package shop;

import org.testng.Assert;
import org.testng.SkipException;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class PlainTest {
    @BeforeClass
    public void open() {
        Till.note("open");
    }

    @BeforeMethod
    public void before() {
        Till.note("before");
    }

    @AfterMethod
    public void after() {
        Till.note("after");
    }

    @DataProvider
    public Object[][] rows() {
        return new Object[][] {{"first"}, {"second"}};
    }

    @Test(dataProvider = "rows")
    public void notes(String label) {
        Till.note(label);
    }

    @Test(invocationCount = 2)
    public void repeats() {}

    @Test(timeOut = 600_000)
    public void timed() {
        Till.note("timed");
    }

    @Test
    public void fails() {
        Till.failing();
        Assert.fail();
    }

    @Test
    public void skips() {
        Till.skipping();
        throw new SkipException("on purpose");
    }
}
