import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;

/** Many threads, and threads that run while the JVM exits. */
public final class Crowds {
    private Crowds() {}

    private static void idle(int count) throws InterruptedException {
        Phaser everyone = new Phaser(count);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> {
                Meter.twice(1);
                everyone.arriveAndAwaitAdvance();
                Meter.twice(2);
            });
            thread.start();
            threads.add(thread);
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void runOn() throws InterruptedException {
        CountDownLatch running = new CountDownLatch(3);
        for (int i = 0; i < 3; i++) {
            Thread daemon = new Thread(() -> {
                while (true) {
                    Sink.take("late", new Meter());
                    running.countDown();
                    Thread.yield();
                }
            });
            daemon.setDaemon(true);
            daemon.start();
        }
        running.await();
    }

    public static void main(String[] arguments) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook " + new Meter().add(7))));
        System.out.println(Meter.twice(21));
        for (String step : arguments) {
            if (step.equals("idle")) {
                idle(2000);
            } else if (step.equals("daemons")) {
                runOn();
            } else if (step.equals("halt")) {
                Runtime.getRuntime().halt(5);
            } else if (step.equals("exit")) {
                System.exit(4);
            } else if (step.equals("panic")) {
                panic();
            } else if (step.equals("serve")) {
                serve();
            } else if (step.equals("probed")) {
                System.out.println("watched: " + isWatched());
            }
        }
    }

    private static boolean isWatched() {
        try {
            Class.forName("java.precedent.Probe");
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    /** Asks the agent for the shape of a class that no object has, which it does not expect. */
    private static void panic() throws ReflectiveOperationException {
        java.lang.reflect.Method describe = Class.forName("java.precedent.Native").getDeclaredMethod("describe", Class.class);
        describe.setAccessible(true);
        describe.invoke(null, Enum.class);
    }

    /** As a build tool's daemon: when a line comes in, it starts another JVM with its own environment. */
    private static void serve() throws Exception {
        System.in.read();
        Sink.take("after the command", null);
        String java = System.getProperty("java.home") + "/bin/java";
        System.out.println("child " + new ProcessBuilder(java, "Crowds", "probed").inheritIO().start().waitFor());
    }
}
