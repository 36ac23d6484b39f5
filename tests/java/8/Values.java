import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;

/** Passes all kinds of values across a border. A label's first word says what the value holds. */
public final class Values {
    private Values() {}

    public static void main(String[] arguments) {
        Sink.take("text", "caf\u00e9");
        Sink.take("wide text", "\u20ac \ud83d\ude00 \ud800");
        Sink.take("long text", String.join("", Collections.nCopies(1000, "ab")));
        Sink.take("box", 5L);
        Sink.take("enum", Size.LARGE);
        Sink.take("null", null);
        Sink.take("doubles", new double[] {0.5, -1});
        Sink.take("matrix", new int[][] {{1, 2}, {3}});
        Sink.take("beans", Arrays.asList(new Item("pen", null), null));
        Sink.take("subclass", new Gift());
        Item ring = new Item("ring", null);
        ring.next = new Item("link", ring);
        Sink.take("cycle", ring);
        Sink.take("deep", new Item("1", new Item("2", new Item("3", new Item("4", null)))));
        Sink.take("tagged", new Tagged());
        Filler.fill(new ArrayList<>());
        collections();
        for (int last = 0; last < 2; last++) {
            int[] numbers = new int[5000];
            numbers[4999] = last;
            Sink.take("numbers " + last, numbers);
            List<String> words = new ArrayList<>(Collections.nCopies(5000, "word"));
            words.set(4999, "word" + last);
            Sink.take("words " + last, words);
        }
    }

    private static void collections() {
        List<Integer> list = Arrays.asList(30, 1, 17);
        ArrayDeque<Integer> wrapped = new ArrayDeque<>(list.subList(1, 3));
        wrapped.addFirst(30);
        takeAll("list", list, list.toArray(), new ArrayList<>(list), new LinkedList<>(list), new Vector<>(list), wrapped,
                new CopyOnWriteArrayList<>(list), new ArrayBlockingQueue<>(9, false, list), new LinkedHashSet<>(list),
                new LinkedBlockingQueue<>(list), new ConcurrentLinkedQueue<>(list), Collections.unmodifiableList(list),
                Collections.synchronizedCollection(new LinkedList<>(list)));
        Map<Integer, String> map = new HashMap<>();
        list.forEach(number -> map.put(number, "n" + number));
        takeAll("sorted", new HashSet<>(list), new TreeSet<>(list), new PriorityQueue<>(list), map.keySet(),
                Collections.unmodifiableSet(new HashSet<>(list)));
        takeAll("map", map, new TreeMap<>(map), new LinkedHashMap<>(map), new Hashtable<>(map),
                new ConcurrentHashMap<>(map), Collections.unmodifiableMap(map));
        takeAll("empty", new ArrayList<>(), new HashSet<>(), Collections.emptyList(), new ArrayDeque<>());
        takeAll("single", Collections.singleton(7), Collections.singletonList(7));
    }

    private static void takeAll(String label, Object... collections) {
        for (Object collection : collections) {
            Sink.take(label + " " + collection.getClass().getName(), collection);
        }
    }

    enum Size {
        SMALL,
        LARGE {}
    }

    static class Item {
        public Item next;
        private final String name;
        private final short stock = (short) "four".length();
        private int hidden;

        Item(String name, Item next) {
            this.name = name;
            this.next = next;
        }

        public String getName() {
            return name;
        }

        public int getStock() {
            return stock;
        }
    }

    private static final class Gift extends Item {
        private boolean wrapped = true;

        Gift() {
            super("gift", null);
        }

        public boolean isWrapped() {
            return wrapped;
        }
    }

    static final class Tagged extends LinkedHashMap<String, Integer> {
        private static final long serialVersionUID = 1;
        private final String $ref = new String("tag");

        Tagged() {
            put("b", 2);
            put("a", 1);
        }

        public String get$ref() {
            return $ref;
        }
    }

    static final class Filler {
        static void fill(Collection<String> words) {
            words.add("filled");
        }
    }
}
