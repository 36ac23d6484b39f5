import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;

/** All of its threads are inside a call at once, and may change carriers there. With {@code rush}, they only make objects. */
public final class VirtualThreads {
    private VirtualThreads() {}

    static final class Gate {
        static void pass(Runnable inside) {
            inside.run();
            new Meter();
        }
    }

    static final class Ticket {
        private int punches;

        int punch() {
            return ++punches;
        }
    }

    private static void rush() {
        for (int i = 0; i < 4; i++) {
            new Ticket().punch();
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
                threads.execute(arguments.length > 1 ? VirtualThreads::rush : () -> Gate.pass(meet));
            }
        }
        System.out.println("all passed");
    }
}
