import java.io.File;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicInteger;

/** Calls that read more than their arguments. Each method's name starts with what it reads. */
public final class Surroundings {
    private Surroundings() {}

    public static void main(String[] arguments) {
        Library.chanceOfClock();
        Library.chanceInPrivateMethod();
        Library.chanceOfStaticRandom();
        Library.nothingWithSeed();
        Library.calendarOfToday();
        Library.calendarWithOneFieldCleared();
        Library.nothingWithTimeSet();
        Library.outsideInFile();
        Library.nothingInPathOrProperty();
        Library.staticValueOfCounter();
        Library.staticValueOfAtomic();
        Library.staticValueOfSetter(Locale.ROOT);
        Library.staticTableOfCache();
        Library.nothingInConstantsOrSingleton();
        Library.shuffledMethods();
        Library.nothingInInitializer();
        Library.chanceAfterFailedInitializer();
        Library.nothingInCallback(new Runnable() {
            @Override
            public void run() {
                System.nanoTime();
            }
        });
        try {
            Library.chanceBeforeThrow();
        } catch (IllegalStateException expected) {
            Library.take(new Library());
        }
        for (String value : new String[] {"UTC", "Asia/Tokyo", "UTC"}) {
            TimeZone.setDefault(TimeZone.getTimeZone(value));
            System.setProperty("place", value);
            System.setProperty("db.password", value);
        }
        Library.nothingInCallback(() -> Locale.setDefault(Locale.Category.FORMAT, Locale.FRANCE));
        Locale.setDefault(Locale.FRANCE);
        System.clearProperty("place");
    }

    public static final class Library {
        private static final Random RANDOM = new Random();
        private static final AtomicInteger IDS = new AtomicInteger();
        private static final Map<String, Integer> CACHE = new HashMap<>();
        private static final Map<String, Integer> CONSTANTS = new HashMap<>();
        private static int counter;
        private static int limit = 3;
        private static Locale locale;
        private static String singleton;

        static {
            define("one");
        }

        public int getCounter() { return counter; }

        static void take(Library library) { System.setProperty("inside", "a component"); }

        static void chanceOfClock() { new Date(); }

        static void chanceInPrivateMethod() { draw(); }

        static void chanceOfStaticRandom() { RANDOM.nextInt(); }

        static void nothingWithSeed() { new Random(1).nextInt(); }

        static void calendarOfToday() { LocalDate.now(); }

        static void calendarWithOneFieldCleared() { new GregorianCalendar().clear(Calendar.HOUR); }

        static void nothingWithTimeSet() {
            Calendar calendar = Calendar.getInstance();
            calendar.setTime(new Date(0));
            new GregorianCalendar().clear();
        }

        static void outsideInFile() { new File("absent").exists(); }

        static void nothingInPathOrProperty() { System.getProperty(new File("absent").getName()); }

        static void staticValueOfCounter() { counter++; }

        static void staticValueOfAtomic() { IDS.incrementAndGet(); }

        static void staticValueOfSetter(Locale next) {
            if (locale != next) locale = next;
        }

        static void staticTableOfCache() { CACHE.put("key", limit > 0 ? 1 : 2); }

        static void nothingInConstantsOrSingleton() {
            assert limit > 0;
            if (singleton == null) singleton = "only " + CONSTANTS.get("one");
        }

        static void shuffledMethods() { Library.class.getDeclaredMethods(); }

        static void nothingInInitializer() { Late.START.toString(); }

        static void chanceAfterFailedInitializer() {
            try {
                Broken.VALUE.toString();
            } catch (ExceptionInInitializerError expected) {
                draw();
            }
        }

        static void nothingInCallback(Runnable callback) { callback.run(); }

        static void chanceBeforeThrow() {
            draw();
            throw new IllegalStateException();
        }

        private static void define(String name) { CONSTANTS.put(name, 1); }

        private static double draw() { return Math.random(); }

        static final class Late {
            static final Double START = draw();
        }

        static final class Broken {
            static final Integer VALUE = Integer.valueOf("none");
        }
    }
}
