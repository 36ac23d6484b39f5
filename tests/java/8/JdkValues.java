import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** The JDK's values. A label that starts with "=" goes on with what the JDK itself prints. */
public final class JdkValues {
    private JdkValues() {}

    public static void main(String[] arguments) throws InterruptedException {
        ZonedDateTime time = ZonedDateTime.of(2024, 3, 5, 7, 8, 9, 120_000_000, ZoneId.of("Asia/Tokyo"));
        for (Object value : Arrays.<Object>asList(
                new BigDecimal("12.50"), new BigDecimal("-0.005"), new BigDecimal("1E+3"), BigDecimal.ZERO,
                new BigDecimal("-123456789012345678901234567890.5"), BigInteger.TEN.pow(40).negate(), BigInteger.ZERO,
                time, time.toLocalDateTime(), time.toOffsetDateTime(), LocalDate.of(987, 1, 2), LocalTime.of(1, 2, 3, 4),
                Instant.ofEpochSecond(-1, 123_000_000), Duration.ofMillis(-3_723_500), Period.of(1, 2, 3), ZoneOffset.UTC,
                YearMonth.of(2024, 3), UUID.fromString("00000001-0002-0003-8000-00000000000f"), new File("a/b.txt"),
                Paths.get("/srv", "caf").resolve("x"), URI.create("https://example.org/a/").resolve("b?c=d"),
                new StringBuilder("built"), new StringBuffer("wide \u20ac"), Locale.GERMANY, StandardCharsets.UTF_8)) {
            Sink.take("=" + value, value);
        }
        Sink.take("class", Map.Entry.class);
        Sink.take("optional", new Holder(new Holder(new Holder(Optional.of(new BigDecimal("1.5"))))));
        Sink.take("empty", Optional.empty());
        Sink.take("optional int", OptionalInt.of(4));
        Sink.take("atomics", Arrays.asList(new AtomicLong(5), new AtomicBoolean(true), new AtomicReference<>("x")));
        Sink.take("date", new Date(86_400_000));
        Properties properties = new Properties();
        properties.setProperty("b", "2");
        properties.setProperty("a", "1");
        Sink.take("properties", properties);
        lazyCalendar();
        hashOrder();
        accessOrder();
        whileLocked();
    }

    private static void lazyCalendar() {
        Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone("Asia/Tokyo"));
        calendar.clear();
        calendar.set(1970, Calendar.JANUARY, 2);
        Sink.take("calendar", calendar);
        // Working out the time would set every field.
        System.out.println(calendar.isSet(Calendar.HOUR));
    }

    private static void hashOrder() {
        for (int capacity : new int[] {1, 4096}) {
            Set<Object> small = new HashSet<>(capacity);
            Set<String> large = new HashSet<>(capacity);
            for (int i = 0; i < 500; i++) {
                Collections.addAll(small, i < 20 ? new Object[] {new Holder("h" + i)} : new Object[0]);
                large.add("word " + i);
            }
            Sink.take("small set " + capacity, small);
            Sink.take("large set " + capacity, large);
        }
    }

    private static void accessOrder() {
        Map<String, Integer> cache = new LinkedHashMap<String, Integer>(16, 0.75f, true) {
            private static final long serialVersionUID = 1;
        };
        cache.put("old", 1);
        cache.put("new", 2);
        cache.get("old");
        Sink.take("cache", cache);
        System.out.println(cache);
    }

    /** It would hang if flattening took a lock. */
    private static void whileLocked() throws InterruptedException {
        Vector<String> vector = new Vector<>(Arrays.asList("v"));
        StringBuffer buffer = new StringBuffer("b");
        Map<String, String> wrapper = Collections.synchronizedMap(Collections.singletonMap("k", "w"));
        CountDownLatch taken = new CountDownLatch(1);
        synchronized (vector) {
            synchronized (buffer) {
                synchronized (wrapper) {
                    new Thread(() -> {
                        Sink.take("locked", new Object[] {vector, buffer, wrapper});
                        taken.countDown();
                    }).start();
                    taken.await();
                }
            }
        }
    }

    static final class Holder {
        public final Object held;

        Holder(Object held) {
            this.held = held;
        }
    }
}
