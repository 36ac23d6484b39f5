package shop;

import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;

/** Its tests can only pass side by side. */
class TogetherTest {
    private static final CyclicBarrier BOTH = new CyclicBarrier(2);

    @Test
    void left() throws Exception {
        noteOnAnotherThread("left");
    }

    @Test
    void right() throws Exception {
        noteOnAnotherThread("right");
    }

    private static void noteOnAnotherThread(String label) throws Exception {
        BOTH.await();
        Thread thread = new Thread(() -> Till.note(label));
        thread.start();
        thread.join();
        BOTH.await();
    }
}
