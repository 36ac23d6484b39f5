import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Huge arguments, and a stack, heap or disk that fills up. */
public final class Extremes {
    private static Object[] ballast;

    private Extremes() {}

    /** It and {@link Pong} are components that call each other. */
    static final class Ping {
        static int down(int levels, Object load) {
            return levels == 0 ? 0 : 1 + Pong.down(levels - 1, load);
        }

        /** Catches the overflow at the very top, and on the way back makes calls with a little more room each time. */
        static void brink(Object[] loads, int[] tries) {
            try {
                Pong.brink(loads, tries);
            } catch (StackOverflowError overflow) {
                Sink.take("brink", loads[tries[0]++ % loads.length]);
                if (tries[0] % 60 != 0) {
                    throw overflow;
                }
            }
        }
    }

    static final class Pong {
        static int down(int levels, Object load) {
            return levels == 0 ? 0 : 1 + Ping.down(levels - 1, load);
        }

        static void brink(Object[] loads, int[] tries) {
            Ping.brink(loads, tries);
        }
    }

    static final class Link {
        public Link next = this;
    }

    private static void huge() {
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);
        cycle.add(new Link());
        Sink.take("cycle", cycle);
        List<Integer> list = new ArrayList<>();
        Map<Integer, Object> map = new HashMap<>(1 << 21);
        for (int i = 0; i < 1_000_000; i++) {
            list.add(i);
            map.put(list.get(i), list);
        }
        Sink.take("list", list);
        Sink.take("map", map);
        Sink.take("array", new long[1_000_000]);
        Sink.take("text", new String(new char[1_000_000]));
    }

    private static void changing() throws InterruptedException {
        List<Collection<Integer>> shared = Arrays.asList(
                new ArrayList<>(), new LinkedList<>(), new ArrayDeque<>(), new HashSet<>(), new TreeSet<>(), ConcurrentHashMap.newKeySet());
        Thread changer = new Thread(() -> {
            for (int i = 0; !Thread.currentThread().isInterrupted(); i++) {
                for (Collection<Integer> collection : shared) {
                    collection.add(i);
                    if (i % 40 == 0) {
                        collection.clear();
                    }
                }
            }
        });
        changer.start();
        for (int i = 0; i < 1500; i++) {
            Sink.take("changing", shared.get(i % shared.size()));
        }
        changer.interrupt();
        changer.join();
    }

    /** Each thread is small and ends at once, so whatever an overflow leaves behind adds up. */
    private static void overflow() throws InterruptedException {
        Object[] loads = {new Link(), new TreeSet<>(Arrays.asList(1, 2)), new int[3], new StringBuilder("text"), new Meter()};
        Ping.down(2, null);
        Sink.take("before", null);
        Runnable work = () -> {
            for (int round = 0; round < 2; round++) {
                try {
                    Ping.down(-1, null);
                } catch (StackOverflowError expected) {
                    Meter.twice(round);
                }
            }
            Ping.brink(loads, new int[1]);
            Sink.take("after", loads);
        };
        for (int i = 0; i < 3; i++) {
            Thread thread = new Thread(null, work, "small", 160 * 1024);
            thread.start();
            thread.join();
        }
    }

    /** Uses up the heap to the last few bytes, and goes on working without allocating. */
    private static void exhaust() {
        Meter[] meters = new Meter[20_000];
        Arrays.setAll(meters, i -> new Meter());
        Object[] strangers = {new Link(), new ArrayDeque<>(), new HashSet<>()};
        Sink.take("before", null);
        meters[0].add(1);
        for (int size = 1 << 16; size > 0; size /= 4) {
            try {
                while (true) {
                    Object[] more = new Object[size];
                    more[0] = ballast;
                    ballast = more;
                }
            } catch (OutOfMemoryError full) {
                continue;
            }
        }
        for (int i = 0; i < meters.length; i++) {
            meters[i].add(i);
            Sink.take("before", strangers[i % strangers.length]);
        }
        ballast = null;
    }

    /** Leaves 3 MB of the heap, and then does what makes the agent allocate. */
    private static void crowd() throws InterruptedException {
        ballast = new Object[(int) ((Runtime.getRuntime().maxMemory() - usedHeap() - (3 << 20)) / 1040)];
        Arrays.setAll(ballast, i -> new byte[1016]);
        churn(100, 400, 200);
    }

    /** Returns the objects that it made. */
    private static Meter[] churn(int threads, int levels, int objects) throws InterruptedException {
        Meter[] meters = new Meter[threads * objects];
        for (int i = 0; i < threads; i++) {
            int first = i * objects;
            Thread thread = new Thread(() -> {
                Ping.down(levels, null);
                for (int j = 0; j < objects; j++) {
                    meters[first + j] = new Meter();
                }
            });
            thread.start();
            thread.join();
        }
        return meters;
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    /** In one event, a few kilobytes that decode to thousands of values. */
    private static Object wide() {
        Object[] rows = new Object[50];
        Arrays.fill(rows, new int[100]);
        return rows;
    }

    private static void printPeakMemory() throws IOException {
        Files.readAllLines(Paths.get("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .forEach(line -> System.out.println(line.replaceAll("\\D", "")));
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "huge":
                huge();
                break;
            case "changing":
                changing();
                break;
            case "overflow":
                overflow();
                break;
            case "exhaust":
                exhaust();
                break;
            case "crowd":
                crowd();
                break;
            case "retained":
                ballast = churn(Integer.parseInt(arguments[1]), 1000, 200);
                System.out.println(usedHeap() / 1024);
                return;
            case "deep":
                String[] texts = new String[40];
                Arrays.fill(texts, new String(new char[400]).replace('\0', 'x'));
                Ping.down(Integer.parseInt(arguments[1]), arguments.length > 2 ? wide() : texts);
                printPeakMemory();
                return;
            default:
                Object load = wide();
                for (int i = 0; i < 6000; i++) {
                    Sink.take("flood", load);
                }
                Files.write(Paths.get(arguments[1]), new byte[1 << 20]);
        }
        System.out.println(Meter.twice(21));
    }
}
