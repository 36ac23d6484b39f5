import java.util.Random;

/** Calls each method thousands of times in a row. With {@code -Dfault}, late calls go wrong. */
public final class Loops {
    private static final int CALLS = 4500;

    private Loops() {}

    public static void main(String[] arguments) {
        Random random = new Random(1);
        int faulty = System.getProperty("fault") == null ? CALLS : CALLS - 100;
        for (int i = 0; i < CALLS; i++) {
            Sums.add(random.nextInt(1000), random.nextInt(1000), i > faulty);
        }
        for (int i = 0; i < CALLS; i++) {
            Sums.isEven(random.nextInt(i > faulty ? 5000 : 50));
        }
        for (int i = 0; i < CALLS; i++) {
            Sums.place((char) ('a' + random.nextInt(26)), random.nextFloat());
        }
        for (int i = 0; i < CALLS; i++) {
            String name = i % 500 == 0 ? null : i > faulty ? "späte " + i : "item " + random.nextInt(99);
            Sums.label(new Item(name, random.nextInt(9), Thread.State.values()[i % 3]), (long) i);
        }
    }

    public static final class Item {
        public final String name;
        public final double weight;
        public final Thread.State state;

        Item(String name, double weight, Thread.State state) {
            this.name = name;
            this.weight = weight;
            this.state = state;
        }

        public double getDouble() {
            return 2 * weight;
        }
    }

    static final class Sums {
        static long add(int left, int right, boolean isWrong) {
            return left + right + (isWrong ? 1 : 0);
        }

        static boolean isEven(int number) {
            return number % 2 == 0;
        }

        static int place(char letter, float unused) {
            return "abcdefghijklmnopqrstuvw".indexOf(letter);
        }

        static String label(Item item, Long number) {
            return item.name + "#" + number;
        }
    }
}
