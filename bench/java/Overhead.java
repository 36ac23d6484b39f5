import java.util.Random;

/** Usage: Overhead ints|bean|unwatched CALLS. Only {@link Target} is watched. */
public final class Overhead {
    private static final int INPUTS = 1024;

    private Overhead() {}

    public static void main(String[] arguments) {
        int calls = Integer.parseInt(arguments[1]);
        Random random = new Random(1);
        int[] numbers = random.ints(INPUTS, 0, 100_000).toArray();
        Order[] orders = new Order[INPUTS];
        for (int i = 0; i < INPUTS; i++) {
            orders[i] = new Order(random);
        }
        long sum = 0;
        // In batches, so that the loop is compiled as a method and not only replaced on the stack.
        for (int done = 0; done < calls; done += INPUTS) {
            int batch = Math.min(INPUTS, calls - done);
            if (arguments[0].equals("ints")) {
                sum += ints(numbers, batch);
            } else if (arguments[0].equals("bean")) {
                sum += beans(orders, batch);
            } else {
                sum += Unwatched.work(numbers, batch) + (done == 0 ? ints(numbers, 1) : 0);
            }
        }
        System.out.println(sum);
    }

    private static long ints(int[] numbers, int calls) {
        long sum = 0;
        for (int i = 0; i < calls; i++) {
            sum += Target.add(numbers[i], numbers[(i * 7 + 1) % INPUTS]);
        }
        return sum;
    }

    private static long beans(Order[] orders, int calls) {
        long sum = 0;
        for (int i = 0; i < calls; i++) {
            sum += Target.total(orders[i]);
        }
        return sum;
    }

    static final class Target {
        static int add(int left, int right) {
            return left + right;
        }

        static long total(Order order) {
            return order.getUnits() * order.getCents();
        }
    }

    /** Tiny methods, in which any probe would show. */
    static final class Unwatched {
        static long work(int[] numbers, int count) {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                sum += divisor(numbers[i], 30_030);
            }
            return sum;
        }

        static int divisor(int left, int right) {
            return right == 0 ? left : divisor(right, left % right);
        }
    }

    public static final class Order {
        private final String customer;
        private final int units;
        private final long cents;
        private final double weight;
        private final boolean urgent;

        Order(Random random) {
            customer = "customer-" + random.nextInt(1000);
            units = 1 + random.nextInt(20);
            cents = random.nextInt(100_000);
            weight = random.nextDouble() * 30;
            urgent = random.nextBoolean();
        }

        public String getCustomer() {
            return customer;
        }

        public int getUnits() {
            return units;
        }

        public long getCents() {
            return cents;
        }

        public double getWeight() {
            return weight;
        }

        public boolean isUrgent() {
            return urgent;
        }
    }
}
