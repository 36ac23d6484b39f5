package shop;

/** It names no framework, and is test code all the same. */
class HeirTest extends AbstractTest {
    @Override
    void act() {
        Till.note("heir");
    }
}
