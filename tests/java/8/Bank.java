import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/**
 * A workload whose arguments are steps: {@code work}, {@code threads}, {@code ready} (prints its process's name),
 * {@code wait} (for the end of its input), {@code hang}, {@code exit}, {@code halt} and {@code crash}. The property
 * {@code fault} stands for a new version.
 */
public final class Bank {
    private static final String FAULT = System.getProperty("fault", "");

    private Bank() {}

    public static void main(String[] steps) throws IOException, InterruptedException {
        for (String step : steps) {
            if (step.equals("work")) {
                work();
            } else if (step.equals("threads")) {
                threads();
            } else if (step.equals("ready")) {
                System.out.println(java.lang.management.ManagementFactory.getRuntimeMXBean().getName().split("@")[0]);
            } else if (step.equals("wait")) {
                System.out.println(System.in.read());
            } else if (step.equals("hang")) {
                Thread.currentThread().join();
            } else if (step.equals("exit")) {
                System.exit(4);
            } else if (step.equals("halt")) {
                Runtime.getRuntime().halt(0);
            } else if (step.equals("crash")) {
                throw new IllegalStateException("crash");
            }
        }
    }

    private static void work() {
        Random random = new Random();
        Account account = new Account();
        for (int i = 0; i < 200; i++) {
            try {
                new Teller().pay(account, i % 10 == 9 ? 0 : 1 + random.nextInt(500));
            } catch (RuntimeException refused) {
                continue;
            }
            Receipts.issue(i, System.currentTimeMillis(), UUID.randomUUID().toString());
            Receipts.currency();
        }
    }

    private static void threads() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            threads.add(new Thread(Bank::work));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static final class Account {
        private long balance;

        public long getBalance() {
            return balance;
        }

        void deposit(int amount) {
            if (amount == 0) {
                throw FAULT.equals("exception") ? new ArithmeticException() : new IllegalArgumentException();
            }
            balance += amount;
        }
    }

    static final class Audit {
        static void note() {}
    }

    static final class Teller {
        void pay(Account account, int amount) {
            account.deposit(amount);
            if (!FAULT.equals("order")) {
                Audit.note();
            }
        }
    }

    static final class Receipts {
        static String issue(int number, long time, String id) {
            return FAULT.equals("null") && number == 100 ? null : id + " at " + time;
        }

        static String currency() {
            return FAULT.equals("constant") ? "\u001b[2J\u202eUSD" : "EUR";
        }
    }
}
