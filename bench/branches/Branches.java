import java.util.Arrays;
import java.util.Random;

/** Calls a method that is nothing but branches. Arguments: random or sorted, the array's length, and the calls. */
public final class Branches {
    public static void main(String[] args) {
        int[] numbers = new Random(1).ints(Integer.parseInt(args[1]), -1000, 1000).toArray();
        if (args[0].equals("sorted")) {
            Arrays.sort(numbers);
        }
        long sum = 0;
        for (int calls = Integer.parseInt(args[2]); calls > 0; calls--) {
            sum += Target.fold(numbers);
        }
        System.out.println(sum);
    }

    static final class Target {
        /** Three branches for each number: the loop's, one that follows the data, and one that is nearly constant. */
        static long fold(int[] numbers) {
            long sum = 0;
            for (int number : numbers) {
                if (number < 0) {
                    sum ^= number;
                } else {
                    sum += number;
                }
                if (number == 999) {
                    sum *= 3;
                }
            }
            return sum;
        }
    }
}
