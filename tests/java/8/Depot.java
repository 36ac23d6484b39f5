import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A service. It takes steps from its arguments and then from its input, and says each when it is done: {@code work:N},
 * {@code threads:N} (each works a little), {@code refund} and {@code fault:NAME}.
 */
public final class Depot {
    private static volatile String fault = "";

    private Depot() {}

    public static void main(String[] steps) throws IOException, InterruptedException {
        for (String step : steps) {
            take(step);
        }
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String step = input.readLine(); step != null; step = input.readLine()) {
            take(step);
        }
    }

    private static void take(String step) throws InterruptedException {
        String[] words = step.split(":");
        if (words[0].equals("work")) {
            work(Integer.parseInt(words[1]));
        } else if (words[0].equals("threads")) {
            List<Thread> threads = new ArrayList<>();
            for (int i = Integer.parseInt(words[1]); i > 0; i--) {
                threads.add(new Thread(new Shift()));
            }
            threads.forEach(Thread::start);
            for (Thread thread : threads) {
                thread.join();
            }
        } else if (words[0].equals("refund")) {
            for (int i = 0; i < 30; i++) {
                Desk.serve(new Random().nextInt(1000), true);
            }
        } else if (words[0].equals("fault")) {
            fault = words[1];
        }
        System.out.println(step);
    }

    private static void work(int orders) {
        Random random = new Random();
        for (int i = 0; i < orders; i++) {
            Desk.serve(random.nextInt(1000), i == 0);
        }
    }

    static final class Shift implements Runnable {
        @Override
        public void run() {
            Random random = new Random();
            for (int i = 0; i < 200; i++) {
                Desk.serve(random.nextInt(1000), i == 0);
            }
        }
    }

    static final class Desk {
        static void serve(int number, boolean isRefund) {
            Parcel parcel = Stock.pick(number);
            Stock.weigh(parcel);
            if (isRefund) {
                Refunds.grant(number);
            }
            if (!fault.equals("order")) {
                Ledger.note(number);
            }
        }
    }

    static final class Stock {
        static Parcel pick(int number) {
            Parcel parcel = new Parcel(number);
            // Inside the component, with what no caller passes.
            weigh(null);
            return parcel;
        }

        static int weigh(Parcel parcel) {
            if (parcel == null) {
                return 0;
            }
            return fault.equals("weight") ? -5 : parcel.items.size() + 1;
        }
    }

    static final class Refunds {
        static String grant(int number) {
            Ledger.note(number);
            return fault.equals("refund") ? "for customer Quixwell" : "granted";
        }
    }

    static final class Ledger {
        static void note(int number) {}
    }

    static final class Parcel {
        public final List<Integer> items = new ArrayList<>();
        public final Label label = new Label(7);

        Parcel(int number) {
            for (int i = 0; i < number % 4; i++) {
                items.add(number + i);
            }
        }
    }

    static final class Label {
        public final Label inner;
        public final int level;

        Label(int level) {
            this.level = level;
            inner = level == 0 ? null : new Label(level - 1);
        }
    }
}
