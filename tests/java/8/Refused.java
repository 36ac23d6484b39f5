import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/** Getters that must not be evaluated. Whatever one of them did would show in the output. */
public class Refused {
    static int effects;

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "effects": effects(); break;
            case "lazy": lazy(); break;
            case "loader": loader(); break;
            default: fullStack();
        }
    }

    static void effects() throws Exception {
        Subject subject = new Subject();
        Sink.take("subject", subject);
        Sink.take("wrapper", Collections.unmodifiableList(new Noisy()));
        try (Hiding loader = new Hiding()) {
            Sink.take("optional", loader.loadClass("Refused$Dependent").getConstructor().newInstance());
            System.out.println(loader.requests);
        }
        System.gc();
        System.out.println(Arrays.asList(effects, subject.lazy, subject.count, subject.atomic, subject.buffer.position(),
                subject.cells[0], subject.words, subject.recent, subject.builder, subject.random.nextInt()));
    }

    static void lazy() {
        Lazy lazy = new Lazy();
        for (int i = 0; i < 5000; i++) {
            Sink.take("unset", lazy);
        }
        System.out.println(lazy.text + " " + lazy.getText());
        for (int i = 0; i < 100; i++) {
            Sink.take("set", lazy);
        }
    }

    static void loader() throws Exception {
        WeakReference<ClassLoader> loader = deploy();
        for (int i = 0; i < 10 && loader.get() != null; i++) {
            System.gc();
        }
        if (loader.get() != null) {
            throw new AssertionError("the loader is pinned");
        }
    }

    static WeakReference<ClassLoader> deploy() throws Exception {
        try (Hiding loader = new Hiding()) {
            Sink.take("deployed", loader.loadClass("Refused$Deployed").getConstructor().newInstance());
            return new WeakReference<ClassLoader>(loader);
        }
    }

    /** The first evaluation of a stream comes when there is no stack left for the JDK's initialisers. */
    static void fullStack() {
        Computed.Sums sums = new Computed.Sums();
        Sink.take("first", "loads the class");
        descend(sums, new int[] {3000});
        Sink.take("roomy", sums);
        System.out.println(sums.getByStream() + " " + sums.getCost() + " " + sums.getJoined());
    }

    static void descend(Object value, int[] takes) {
        try {
            descend(value, takes);
        } catch (StackOverflowError full) {
            takes[0]--;
        }
        if (takes[0] > 0 && takes[0]-- % 40 == 0) {
            Sink.take("cramped", value);
        }
    }

    public static class Subject {
        private String lazy;
        private int count, zero;
        private final int[] cells = {0};
        private final List<String> words = new ArrayList<>();
        private final Map<Integer, Integer> recent = new LinkedHashMap<>(4, 1, true);
        private final StringBuilder builder = new StringBuilder();
        private final AtomicInteger atomic = new AtomicInteger();
        private final Future<String> future = new FutureTask<>(() -> "never");
        private final ByteBuffer buffer = ByteBuffer.allocate(8);
        private final Random random = new Random(1);
        private final List<Integer> overridden = new Noisy();
        private final List<Integer> wrapped = Collections.unmodifiableList(overridden);

        Subject() { recent.put(1, 1); recent.put(2, 2); }
        public String getLazy() { if (lazy == null) { lazy = "set"; } return lazy; }
        public int getCounted() { return ++count; }
        public int getStatic() { return ++effects; }
        public int getCell() { return cells[0]++; }
        public int getCopiedInto() { System.arraycopy(new int[] {1}, 0, cells, 0, 1); return 1; }
        public boolean getAdded() { return words.add("x"); }
        public int getRecent() { return recent.get(1); }
        public int getAppended() { return builder.append("x").length(); }
        public int getTicket() { return atomic.getAndIncrement(); }
        public int getFromBuffer() { return buffer.getInt(); }
        public int getOverridden() { return overridden.size(); }
        public int getWrapped() { return wrapped.size(); }
        public String getDescribed() { return "is " + overridden; }
        public String getFuture() throws Exception { return future.get(); }
        public int getSlept() throws Exception { Thread.sleep(100_000); return 1; }
        public int getEndless() { while (zero == 0) { } return 1; }
        public int getRecursive() { return getRecursive() + 1; }
        public int getHuge() { return new long[1 << 30].length; }
        public int getDoubled() { String text = "x"; while (zero == 0) { text += text; } return 1; }
        public int getInitialising() { return Loud.value; }
        public Object getConstructed() { return new Loud(); }
        public Object getFinalized() { return new Finalized(); }
        public int getPrinted() { System.out.println("printed"); return 1; }
        public long getTime() { return System.nanoTime(); }
        public Date getNow() { return new Date(); }
        public int getRandom() { return random.nextInt(); }
        public int getIdentity() { return hashCode(); }
        public int getQuotient() { return 1 / zero; }
        public int getNullLength() { return lazy.length(); }
        public int getThrown() { throw new IllegalStateException(); }
        public IntSupplier getLambda() { return () -> zero; }
    }

    public static class Lazy {
        private String text;

        public String getText() { return text != null ? text : (text = "ready"); }
    }

    static class Noisy extends AbstractList<Integer> {
        @Override public Integer get(int index) { return ++effects; }
        @Override public int size() { return ++effects; }
    }

    static class Loud {
        static int value = 1;

        static { System.out.println("initialised"); }
    }

    static class Finalized {
        @SuppressWarnings({"deprecation", "removal"})
        @Override protected void finalize() { effects++; }
    }

    public static class Absent {
        static int version() { return 1; }
    }

    public static class Dependent {
        private int size = 2;

        public int getVersion() { return Absent.version(); }
        public int getDoubled() { return 2 * size; }
    }

    public static class Deployed {
        private static final Deployed SHARED = new Deployed();
        private int size = 2;

        public int getSize() { return Optional.of(SHARED).map(other -> other.size).get() + new Deployed().size; }
    }

    /** Loads the targets afresh, except for one, and notes what it is asked for. */
    static class Hiding extends URLClassLoader {
        final List<String> requests = new ArrayList<>();

        Hiding() { super(new URL[] {Refused.class.getProtectionDomain().getCodeSource().getLocation()}, null); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            requests.add(name);
            if (name.endsWith("Absent")) {
                throw new ClassNotFoundException(name);
            }
            return super.findClass(name);
        }
    }
}
