import java.io.StringReader;

/** Branches of each kind. The argument is the input. */
public class Forks {
    public static void main(String[] arguments) throws Exception {
        int input = Integer.parseInt(arguments[0]);
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> depth(6));
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(wide(input, input, input) + " " + recover(input) + " " + named("k" + input % 2));
    }

    static int depth(int left) {
        if (left <= 0) {
            return 0;
        }
        int below = depth(left - 1);
        return below > 100 ? 0 : below + 1;
    }

    static int wide(long whole, float single, double real) {
        int sum = whole < 10L ? 1 : 0;
        sum += single >= 20f ? 2 : 0;
        return sum + (real > 30.0 ? 4 : 0);
    }

    static int recover(int input) {
        int result;
        try {
            result = 100 / (input - 4);
        } catch (ArithmeticException zero) {
            result = input == 4 ? -1 : -2;
        }
        return result != 0 ? 1 : 0;
    }

    static int named(String name) {
        assert name != null;
        try (StringReader reader = new StringReader(name)) {
            switch (name) {
                case "k0": return 0;
                case "k1": return reader.markSupported() ? 1 : 2;
                default: return -1;
            }
        }
    }
}
