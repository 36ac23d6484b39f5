import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntToLongFunction;

/** Usage: Calls WORKLOAD CALLS. Only {@link Target} is watched, and each workload calls the method of its name. */
public final class Calls {
    private static final int INPUTS = 1024;
    private static final Random RANDOM = new Random(1);

    private static volatile long sink;

    private Calls() {}

    public static void main(String[] arguments) {
        int calls = Integer.parseInt(arguments[1]);
        IntToLongFunction call = workload(arguments[0]);
        boolean isVirtual = arguments[0].equals("virtual");
        int tasks = isVirtual ? calls / 100 : arguments[0].equals("threads") ? 64 : 1;
        try (ExecutorService pool = isVirtual ? Executors.newVirtualThreadPerTaskExecutor() : Executors.newFixedThreadPool(tasks)) {
            for (int task = 0; task < tasks; task++) {
                pool.execute(() -> repeat(call, calls / tasks));
            }
        }
    }

    private static void repeat(IntToLongFunction call, int times) {
        long sum = 0;
        for (int i = 0; i < times; i++) {
            sum += call.applyAsLong(i % INPUTS);
        }
        sink = sum;
    }

    private static IntToLongFunction workload(String name) {
        int[] numbers = RANDOM.ints(INPUTS, 0, 100_000).toArray();
        List<Figure> figures = Arrays.stream(numbers).mapToObj(Calls::figure).toList();
        List<Wide> wides = Arrays.stream(numbers).mapToObj(Wide::of).toList();
        List<String> texts = Arrays.stream(numbers).mapToObj(number -> ("line " + number + " of a letter. ").repeat(100)).toList();
        List<List<Integer>> lists = new ArrayList<>();
        List<Map<String, Integer>> maps = new ArrayList<>();
        for (int number : numbers) {
            lists.add(new ArrayList<>(RANDOM.ints(number % 40, 0, 1000).boxed().toList()));
            maps.add(new HashMap<>(Map.of("width", number % 7, "height", number % 90, "k" + number % 50, 1)));
        }
        return switch (name) {
            case "polymorphic" -> i -> Target.polymorphic(figures.get(i));
            case "wide" -> i -> Target.wide(wides.get(i));
            case "strings" -> i -> Target.strings(texts.get(i));
            case "collections" -> i -> Target.collections(lists.get(i), maps.get(i));
            case "exceptions" -> i -> caught(numbers[i]);
            case "threads" -> i -> Target.threads(numbers[i], i);
            case "virtual" -> i -> Target.virtual(numbers[i], i);
            default -> i -> Target.inside(numbers[i]);
        };
    }

    private static long caught(int number) {
        try {
            return Target.exceptions(number);
        } catch (IllegalArgumentException refusal) {
            return 0;
        }
    }

    private static Figure figure(int size) {
        return switch (size % 4) {
            case 0 -> new Circle(size);
            case 1 -> new Box(size, size % 13);
            case 2 -> new Named("figure " + size, new Circle(size % 100));
            default -> null;
        };
    }

    public interface Figure {}

    public record Circle(double radius) implements Figure {}

    public record Box(int width, int height) implements Figure {}

    public record Named(String name, Figure inner) implements Figure {}

    public record Group(int count, long total, double mean, String label, boolean isOpen, int low, int high, long stamp) {
        static Group of(int seed) {
            return new Group(seed % 50, 3L * seed, RANDOM.nextDouble(), "g" + seed % 300, seed % 2 == 0, seed % 9, RANDOM.nextInt(999), seed);
        }
    }

    /** Forty values. */
    public record Wide(Group first, Group second, Group third, Group fourth, Group fifth) {
        static Wide of(int seed) {
            return new Wide(Group.of(seed), Group.of(seed / 2), Group.of(seed / 3), Group.of(seed / 5), Group.of(seed / 7));
        }
    }

    static final class Target {
        static long polymorphic(Figure figure) {
            return figure instanceof Box box ? box.width() : 1;
        }

        static long wide(Wide wide) {
            return wide.first().total() + wide.fifth().count();
        }

        static long strings(String text) {
            return text.length();
        }

        static long collections(List<Integer> list, Map<String, Integer> map) {
            return list.size() + map.size();
        }

        static long exceptions(int number) {
            if (number % 2 == 0) {
                throw new IllegalArgumentException("even");
            }
            return number;
        }

        static long threads(int left, int right) {
            return left + right;
        }

        static long virtual(int left, int right) {
            return left + right;
        }

        /** Each of its 1,024 calls is to a method with probes, and crosses no border. */
        static long inside(int seed) {
            long hash = seed;
            for (int number = 0; number < INPUTS; number++) {
                hash = mix(hash, number);
            }
            return hash;
        }

        static long mix(long hash, int number) {
            return hash ^ number + (hash << 1);
        }
    }
}
