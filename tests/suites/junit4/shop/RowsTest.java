package shop;

import org.junit.Test;
import org.junit.runner.JUnitCore;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class RowsTest {
    private final String label;

    public RowsTest(Object unstable, String label) {
        this.label = label;
    }

    @Parameterized.Parameters(name = "{0} ({1})")
    public static Object[][] rows() {
        return new Object[][] {{new Object(), "first"}, {System.nanoTime(), "second"}};
    }

    @Test
    public void notes() {
        Till.note(label);
        JUnitCore.runClasses(Inner.class);
    }

    /** A test runs it, so it is no scenario, and its failure is nobody's. */
    public static class Inner {
        @Test
        public void fails() {
            Till.note("inner");
            throw new IllegalStateException();
        }
    }
}
