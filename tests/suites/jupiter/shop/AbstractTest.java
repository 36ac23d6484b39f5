package shop;

import org.junit.jupiter.api.Test;

abstract class AbstractTest {
    abstract void act();

    @Test
    void inherited() {
        act();
    }
}
