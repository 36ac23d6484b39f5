import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;

/** Calls and objects in several orders. The property {@code fault} names what goes wrong. */
public class Orders {
    static final String FAULT = System.getProperty("fault", "");

    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < 20; i++) {
            switch (arguments[0]) {
                case "calls": new Clerk().settle(1 + i % 3); break;
                case "objects": use(new Ledger(), 1 + i % 3); break;
                case "handed": handOn(new Ledger()); break;
                case "hashes": new Clerk().notifyAllOf(listeners()); break;
                default: break;
            }
        }
        if (arguments[0].equals("shared")) {
            share();
        } else if (arguments[0].equals("worker")) {
            work();
        }
    }

    static void use(Ledger ledger, int writes) {
        ledger.open();
        for (int i = 0; i < writes; i++) {
            ledger.write();
        }
        if (FAULT.equals("look")) {
            ledger.getLines();
        }
        if (!FAULT.equals("leak")) {
            ledger.close();
        }
        if (FAULT.equals("late")) {
            ledger.write();
        }
    }

    static void handOn(Ledger ledger) throws InterruptedException {
        ledger.open();
        Thread writer = new Thread(ledger::write);
        writer.start();
        writer.join();
        if (!FAULT.equals("leak")) {
            ledger.close();
        }
    }

    static void share() throws InterruptedException {
        for (int i = 0; i < 10; i++) {
            Ledger ledger = new Ledger();
            List<Runnable> tasks = new ArrayList<>();
            tasks.add(ledger::open);
            tasks.add(FAULT.equals("race") ? 0 : 1, ledger::write);
            for (Runnable task : tasks) {
                Thread thread = new Thread(task);
                thread.start();
                thread.join();
            }
        }
    }

    static Set<Runnable> listeners() {
        Set<Runnable> listeners = new HashSet<>();
        listeners.add(new Bell());
        listeners.add(new Lamp());
        return listeners;
    }

    static void work() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch stop = new CountDownLatch(1);
        Thread worker = new Thread(() -> new Worker().serve(started, stop));
        worker.setDaemon(true);
        worker.start();
        started.await();
        if (!FAULT.equals("leak")) {
            stop.countDown();
            worker.join();
        }
    }

    static class Clerk {
        void settle(int writes) {
            Ledger ledger = new Ledger();
            if (FAULT.equals("two")) {
                Mailer.warn();
            }
            ledger.open();
            for (int i = 0; i < writes; i++) {
                ledger.write();
            }
            Mailer.draft();
            Mailer.sign();
            if (!FAULT.equals("leak") && !FAULT.equals("two")) {
                ledger.close();
            }
            Mailer.send();
            Mailer.file();
        }

        void notifyAllOf(Set<Runnable> listeners) {
            Mailer.draft();
            for (Runnable listener : listeners) {
                listener.run();
            }
            listeners.forEach(Runnable::run);
            if (!FAULT.equals("leak")) {
                Mailer.send();
            }
        }
    }

    static class Ledger {
        private int lines;

        void open() {}

        void write() {}

        void close() {}

        public int getLines() {
            return lines;
        }
    }

    static class Mailer {
        static void warn() {}

        static void draft() {}

        static void sign() {}

        static void send() {}

        static void file() {}
    }

    static class Worker {
        void serve(CountDownLatch started, CountDownLatch stop) {
            started.countDown();
            try {
                stop.await();
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    abstract static class Listener implements Runnable {
        @Override
        public int hashCode() {
            return (this instanceof Bell) == FAULT.equals("rehash") ? 1 : 2;
        }

        @Override
        public boolean equals(Object other) {
            return this == other;
        }
    }

    static class Bell extends Listener {
        @Override
        public void run() {}
    }

    static class Lamp extends Listener {
        @Override
        public void run() {}
    }
}
