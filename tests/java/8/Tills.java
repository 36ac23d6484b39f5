import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

/** A shop's till. Each property switches on one change that a new version might bring. */
public class Tills {
    static final String CURRENCY = System.getProperty("currency", "euro");
    static final int FEE = Integer.getInteger("fee", 0);

    static boolean has(String change) {
        return Arrays.asList(System.getProperty("changes", "").split(",")).contains(change);
    }

    public static void main(String[] arguments) throws InterruptedException {
        for (int i = 0; i < 40; i++) {
            Prices.currency();
            Prices.total(i * i % 37, 3 * i % 23);
            Prices.rebate(i);
            Stock.next();
            try {
                Stock.reserve(i);
            } catch (RuntimeException expected) {
                // The till carries on.
            }
            Clerk.sell(1 + i % 3);
            Clerk.refund();
            Drawer drawer = new Drawer();
            drawer.open();
            drawer.count();
            if (has("recount")) {
                drawer.audit();
            }
            if (!has("ajar")) {
                drawer.close();
            }
        }
        if (has("login")) {
            // Recent events can still be wiped, so these push the text out of them.
            for (int i = 0; i < 100_000; i++) {
                Printer.line();
            }
            Log.in(CURRENCY);
        }
        CountDownLatch started = new CountDownLatch(1);
        Thread backup = new Thread(() -> Backup.run(started));
        backup.setDaemon(true);
        backup.start();
        started.await();
        if (!has("stuck")) {
            backup.join();
        }
    }

    static class Prices {
        static String currency() {
            return CURRENCY;
        }

        static int rebate(int item) {
            return item == 5 ? Integer.getInteger("rebate", 12) : item * item % 29;
        }

        static int total(int net, int tax) {
            return net + tax + FEE;
        }
    }

    static class Stock {
        private static int served;

        /** Every call has the same input, and one alone changes. */
        static String next() {
            return ++served == 7 && has("gap") ? "none" : "some";
        }

        static void reserve(int item) {
            if (item == 7 && has("strict")) {
                throw new IllegalStateException();
            } else if (item == 9 && has("broken")) {
                throw new ArithmeticException();
            }
        }
    }

    static class Clerk {
        static void sell(int items) {
            note();
            Printer.begin();
            if (has("greet")) {
                Printer.greet();
            }
            for (int i = 0; i < items; i++) {
                Printer.line();
                note();
            }
            Printer.sum();
            note();
            if (!has("uncut")) {
                Printer.cut();
                note();
            }
            Printer.end();
            if (has("farewell")) {
                Printer.greet();
            }
        }

        static void refund() {
            Printer.begin();
            note();
            Printer.end();
            note();
        }

        private static void note() {
            if (has("logging")) {
                Log.info();
            }
        }
    }

    static class Printer {
        static void begin() {}

        static void greet() {}

        static void line() {}

        static void sum() {}

        static void cut() {}

        static void end() {}
    }

    static class Log {
        static void info() {}

        static void in(String password) {}
    }

    static class Drawer {
        void open() {}

        void count() {}

        void audit() {}

        void close() {}
    }

    static class Backup {
        static void run(CountDownLatch started) {
            started.countDown();
            try {
                new CountDownLatch(has("stuck") ? 1 : 0).await();
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
