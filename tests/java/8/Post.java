import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Predicate;

/** A library, of which tests make other versions. */
public class Post {
    private static int issued;

    private int surcharge;

    public void setSurcharge(int surcharge) {
        this.surcharge = surcharge;
    }

    public int price(String city) {
        return 100 + 7 * city.length() % 5 + surcharge;
    }

    public Parcel pack(String city, int grams) {
        return new Parcel(city, grams / 100 * 100);
    }

    public static String label(Parcel parcel) {
        return "id=" + UUID.randomUUID() + " at=" + System.currentTimeMillis() + " to=" + parcel.city + " by=road";
    }

    public static int nextNumber() {
        return ++issued;
    }

    public static boolean isInspected() {
        return new Random().nextInt(4) == 0;
    }

    public static int zip(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("no zip");
        }
        return text.hashCode() % 1000;
    }

    public static void visit(List<String> cities, Predicate<String> goesOn) {
        for (String city : cities) {
            if (!goesOn.test(city)) {
                return;
            }
        }
    }

    public static void route(List<String> cities) {
        cities.add(1, "hub");
    }

    public static String firstLine(Reader reader) throws IOException {
        return new BufferedReader(reader).readLine().trim();
    }

    public static class Parcel {
        private final String city;
        private final int grams;
        private final List<String> stamps = new ArrayList<>();

        Parcel(String city, int grams) {
            this.city = city;
            this.grams = grams;
        }

        public int getGrams() {
            return grams;
        }

        public void stamp(String stamp) {
            stamps.add(stamp);
        }

        public int cost(int rate) {
            return grams * rate + stamps.size();
        }
    }
}
