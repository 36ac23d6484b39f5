package shop;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainTest {
    PlainTest() {
        Till.note("new");
    }

    @BeforeAll
    static void open() {
        Till.note("open");
    }

    @AfterAll
    static void close() {
        Till.note("close");
    }

    @Test
    void timed() {
        Assertions.assertTimeoutPreemptively(Duration.ofMinutes(10), () -> Till.note("timed"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"first", "second"})
    void notes(String label) {
        Till.note(label);
    }

    @RepeatedTest(2)
    void repeats() {}

    @TestFactory
    Stream<DynamicTest> makes() {
        return Stream.of(DynamicTest.dynamicTest("at " + System.nanoTime(), () -> Till.note("made")));
    }

    @Test
    void fails() {
        Till.failing();
        Assertions.fail();
    }

    @Test
    void assumes() {
        Till.skipping();
        Assumptions.assumeTrue(false);
    }

    @Test
    @Disabled
    void disabled() {}

    @Nested
    class Inside {
        @Test
        void nests() {
            Till.note("nests");
        }
    }
}
