import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.stream.*;

/** Getters that can be evaluated. None of them has run when its object is first taken. */
public class Computed {
    public static void main(String[] arguments) throws Exception {
        Object[] subjects = {new Numbers(), new Delegates(), new Copies(), new Sums(), new Texts(), new Derived()};
        for (Object subject : subjects) {
            Sink.take(subject.getClass().getSimpleName(), subject);
        }
        for (Object subject : subjects) {
            takeRealResults(subject);
        }
        Sink.take("bag", new Bag());
        Sink.take("wrapped bag", Collections.unmodifiableCollection(new Bag()));
        Sink.take("user map", new Squares());
        takeCollections();
    }

    /** The JVM's own answers, for a test to compare with. */
    static void takeRealResults(Object subject) throws Exception {
        for (java.lang.reflect.Method getter : subject.getClass().getMethods()) {
            if (getter.getName().startsWith("get") && !getter.getName().equals("getClass")) {
                Sink.take("real " + subject.getClass().getSimpleName() + " " + getter.getName(), getter.invoke(subject));
            }
        }
    }

    static void takeCollections() {
        TreeMap<Integer, String> tree = new TreeMap<>();
        for (int i = 1; i <= 4; i++) {
            tree.put(i, "n" + i);
        }
        Map<Integer, String> part = tree.subMap(2, 4);
        Sink.take("map part", part);
        Sink.take("map skip list", new ConcurrentSkipListMap<>(part));
        Sink.take("map weak", new WeakHashMap<Object, String>(part));
        Sink.take("map identity", new IdentityHashMap<>(part));
        Sink.take("list part", new ArrayList<>(tree.keySet()).subList(1, 3));
        Sink.take("list skip set", new ConcurrentSkipListSet<>(part.keySet()));
        Sink.take("list tree part", new TreeSet<>(tree.keySet()).subSet(2, 4));
        Sink.take("copies", Collections.nCopies(2, "x"));
        Sink.take("enum set", EnumSet.of(Size.LARGE));
        Sink.take("enum map", new EnumMap<>(Collections.singletonMap(Size.LARGE, 1)));
        Sink.take("entries", new HashMap<>(part).entrySet());
    }

    enum Size { SMALL, MEDIUM, LARGE }

    public static final class Item {
        private final int price;
        private final BigDecimal cost;

        Item(int price) {
            this.price = price;
            cost = BigDecimal.valueOf(price * 101L, 2);
        }

        public int getPrice() { return price; }
        BigDecimal cost() { return cost; }
    }

    public static final class Money {
        private final long cents;

        private Money(long cents) { this.cents = cents; }
        public long getCents() { return cents; }
    }

    public static class Numbers {
        private static final long[] RATES = {3, 1L << 40};
        private static int offset = 7;
        private int price = 250, quantity = -3;
        private long big = Long.MIN_VALUE + 5;
        private double rate = 0.19;
        private float weight = -1.5f;
        private char letter = 'q';
        private Size size = Size.LARGE;
        private BigDecimal amount = new BigDecimal("19.99");
        private final ReadWriteLock lock = new ReentrantReadWriteLock();

        public int getTotal() { return price * quantity; }
        public int getOverflow() { return price * 1_000_000_007 + (quantity >>> 3) % 11; }
        public long getBits() { return (big >> 3 ^ big << price | ~quantity) - RATES[1] / offset; }
        public double getTax() { return price * rate - weight / 4; }
        public double getWeight() { return -weight * quantity % 2f; }
        public int getNarrowed() { return (byte) price + (short) big + (char) quantity + (int) (rate * 1e30) + letter; }
        public int getUnordered() { double nan = rate * 0 / 0; return (nan < 1 ? 1 : 0) + (nan > 1 ? 2 : 0) + (nan != nan ? 4 : 0); }
        public double getRoot() { return Math.sqrt(price) + Math.max(rate, weight) + Math.round(rate * 10) + Math.floor(weight); }
        public long getStepped() { long[] cell = {big}; long old = cell[0]++; return old + (cell[0] += 2); }
        public int getGrid() { int[][] grid = new int[2][3]; grid[1][2] = price; return grid[1][2] + grid[0].length; }
        public synchronized int getSynchronized() { synchronized (lock) { return price + 1; } }
        public BigDecimal getGross() { return amount.multiply(BigDecimal.valueOf(price)).add(BigDecimal.ONE); }
        public BigDecimal getShare() { return amount.divide(new BigDecimal(7), 4, RoundingMode.HALF_UP); }
        public Money getMoney() { return new Money(price * 100L); }

        public int getLocked() {
            lock.readLock().lock();
            try {
                return price - 1;
            } finally {
                lock.readLock().unlock();
            }
        }

        public int getBySize() {
            switch (size) {
                case SMALL: return 1;
                case LARGE: return 30;
                default: return 0;
            }
        }
    }

    public static class Delegates {
        private final List<Item> items = items(3);
        private final Item other = new Item(9);
        private final Map<String, Integer> map = new HashMap<>(Collections.singletonMap("key", 4));
        private final Map<String, Integer> shared = new ConcurrentHashMap<>(map);
        private final Map<Size, Integer> bySize = new HashMap<>(Collections.singletonMap(Size.SMALL, 2));
        private final Map<String, Integer> sorted = new TreeMap<>((a, b) -> b.compareTo(a));
        private final AtomicLong counter = new AtomicLong(8);
        private final LocalDate day = LocalDate.of(2020, 2, 28);
        private final IntSupplier supplier = () -> other.price * 2;

        Delegates() { sorted.putAll(map); }
        public int getCount() { return items.size(); }
        public int getOtherPrice() { return other.getPrice(); }
        public int getLookedUp() { return map.get("key") + shared.get("key") + bySize.get(Size.SMALL) + sorted.get("key"); }
        public Set<String> getKeys() { return map.keySet(); }
        public Set<String> getViewedKeys() { return Collections.unmodifiableMap(map).keySet(); }
        public long getCounter() { return counter.get(); }
        public int getLaterDay() { return day.plusDays(2).getDayOfYear(); }
        public long getMinutes() { return Duration.ofHours(other.price).toMinutes(); }
        public int getSupplied() { return supplier.getAsInt(); }
        public Optional<Item> getOptional() { return Optional.ofNullable(other); }
        public int getMapped() { return Optional.of(other).map(Item::getPrice).orElse(0); }
    }

    public static class Copies {
        private final List<String> words = new LinkedList<>(Arrays.asList("b", "a"));
        private final int[] numbers = {3, 1};
        private final Map<String, Integer> map = new TreeMap<>(Collections.singletonMap("key", 4));
        private final Date date = new Date(86_400_000L);

        public List<String> getList() { return new ArrayList<>(words); }
        public List<String> getView() { return Collections.unmodifiableList(words); }
        public Set<String> getSet() { return new LinkedHashSet<>(words); }
        public String[] getArray() { return words.toArray(new String[0]); }
        public int[] getClone() { return numbers.clone(); }
        public int[] getLonger() { return Arrays.copyOf(numbers, 3); }
        public boolean getEqual() { return Arrays.equals(Arrays.copyOf(numbers, 20), Arrays.copyOf(numbers, 20)); }
        public Map<String, Integer> getMap() { return new HashMap<>(map); }
        public Date getDate() { return new Date(date.getTime()); }
        public Object getClonedDate() { return date.clone(); }
        public List<String> getSorted() { List<String> copy = new ArrayList<>(words); copy.sort(Comparator.comparing(String::trim)); return copy; }
    }

    public static class Sums {
        private final List<Item> items = items(300);
        private final List<Item> few = items(4);

        public int getByEach() { int sum = 0; for (Item item : items) { sum += item.getPrice(); } return sum; }
        public int getByIndex() { int sum = 0; for (int i = 0; i < items.size(); i++) { sum += items.get(i).price; } return sum; }
        public int getByStream() { return items.stream().mapToInt(Item::getPrice).sum(); }
        public double getAverage() { return few.stream().mapToDouble(Item::getPrice).average().orElse(0); }
        public long getAbove() { long least = few.size() / 2; return items.stream().filter(item -> item.price > least).count(); }
        public BigDecimal getCost() { return items.stream().map(Item::cost).reduce(BigDecimal.ZERO, BigDecimal::add); }
        public List<Integer> getPrices() { return few.stream().map(Item::getPrice).collect(Collectors.toList()); }
        public String getJoined() { return few.stream().map(item -> "#" + item.price).collect(Collectors.joining(", ")); }
        public boolean getAny() { return few.stream().anyMatch(item -> item.price == 2); }
    }

    public static class Texts {
        private String first = "Zoë", last = "€uro", none;
        private Locale locale = Locale.ROOT;
        private long number = -12;
        private double ratio = 0.1;
        private BigDecimal amount = new BigDecimal("19.99");

        public String getName() { return first + " " + last + '\u0001' + none + number + ratio + Size.SMALL + true + amount; }
        public String getBuilt() { return new StringBuilder(first).append(1.5f).reverse().toString(); }
        public String getInitial() { return last.substring(1, 2).toUpperCase(locale).trim() + first.charAt(2); }
        public int getCase() { switch (first) { case "Zoë": return 1; case "Al": return 2; default: return 3; } }
        public boolean getContains() { return last.contains("ur") && !first.isEmpty(); }
        public String getKind() { return first.getClass().getSimpleName(); }
    }

    public interface Shaped {
        int sides();
        default int getCorners() { return sides(); }
        default int getEdges() { return 0; }
    }

    public interface Solid extends Shaped {
        @Override default int getEdges() { return Shaped.super.getEdges() + 3 * sides(); }
    }

    public static class Base implements Shaped {
        private int level = 1;

        @Override public int sides() { return 4; }
        int bonus() { return 0; }
        public int getLevel() { return level + bonus(); }
    }

    public static class Derived extends Base implements Solid {
        @Override int bonus() { return 10; }
        @Override public int getLevel() { return super.getLevel() * 2; }
    }

    public static class Bag extends AbstractCollection<Integer> {
        private final int[] numbers = {5, 6};

        @Override public int size() { return numbers.length; }
        public Enumeration<Integer> elements() { return Collections.enumeration(this); }

        @Override public Iterator<Integer> iterator() {
            return new Iterator<Integer>() {
                private int next;

                @Override public boolean hasNext() { return next < numbers.length; }
                @Override public Integer next() { return numbers[next++]; }
            };
        }
    }

    public static class Squares extends AbstractMap<Integer, Integer> {
        @Override public Set<Map.Entry<Integer, Integer>> entrySet() {
            return Collections.singleton(new SimpleEntry<>(3, 9));
        }
    }

    static List<Item> items(int count) {
        List<Item> items = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            items.add(new Item(i));
        }
        return items;
    }
}
