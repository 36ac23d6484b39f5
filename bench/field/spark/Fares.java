import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Usage: Fares SEED sound|changed. Sums the fares of random trips on two executors. */
public final class Fares {
    private Fares() {}

    public static void main(String[] arguments) {
        long seed = Long.parseLong(arguments[0]);
        boolean isChanged = arguments[1].equals("changed");
        SparkConf settings = new SparkConf().setAppName("fares").setMaster("local-cluster[2,1,1024]");
        settings.set("spark.ui.enabled", "false").set("spark.scheduler.minRegisteredResourcesRatio", "1");
        try (JavaSparkContext spark = new JavaSparkContext(settings)) {
            List<Integer> numbers = IntStream.range(0, 200_000).boxed().toList();
            long cents = spark.parallelize(numbers, 16).map(number -> {
                Tariff.isChanged = isChanged;
                return Tariff.fare(Trip.drawn(new Random(seed * 1_000_003 + number * 7919L)));
            }).reduce(Long::sum);
            System.out.println(cents);
        }
    }

    public record Trip(int meters, int minutes) {
        static Trip drawn(Random random) {
            return new Trip(200 + random.nextInt(30_000), 1 + random.nextInt(90));
        }
    }

    static final class Tariff {
        /** Stands for a new release. */
        static boolean isChanged;

        static long fare(Trip trip) {
            return 350 + 2L * trip.meters() + 40L * Math.min(trip.minutes(), isChanged ? 60 : Integer.MAX_VALUE);
        }
    }
}
