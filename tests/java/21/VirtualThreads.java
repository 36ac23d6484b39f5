import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;

/** All of its threads are inside a call at once, and may change carriers there. */
public final class VirtualThreads {
    private VirtualThreads() {}

    static final class Gate {
        static void pass(Runnable inside) {
            inside.run();
            new Meter();
        }
    }

    public static void main(String[] arguments) {
        int count = Integer.parseInt(arguments[0]);
        CountDownLatch everyone = new CountDownLatch(count);
        Runnable meet = () -> {
            everyone.countDown();
            try {
                everyone.await();
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        };
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < count; i++) {
                threads.execute(() -> Gate.pass(meet));
            }
        }
        System.out.println("all passed");
    }
}
