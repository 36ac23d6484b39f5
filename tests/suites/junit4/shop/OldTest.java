package shop;

import junit.extensions.TestSetup;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestSuite;

public class OldTest extends TestCase {
    public static Test suite() {
        return new TestSetup(new TestSuite(OldTest.class)) {
            @Override
            protected void setUp() {
                Till.note("open");
            }
        };
    }

    @Override
    protected void setUp() {
        Till.note("before");
    }

    public void testPasses() {
        Till.note("passes");
    }

    public void testFails() {
        Till.failing();
        fail();
    }
}
