package java.precedent;

/**
 * Stands in for the real probe class, and prints each event to standard error.
 *
 * <p>It does nothing until {@link #recording} is set, so that a probed java.base can start with it.
 */
public final class Probe {
    public static boolean recording;

    /** Calls of this component get no positive token. */
    private static final int UNRECORDED_COMPONENT = -1;

    private static StringBuilder arguments;
    private static int depth;

    private Probe() {}

    public static Object thread() { return Probe.class; }

    public static int position(Object thread) { return depth; }

    public static int enter(Object thread, int component) { return begin(component, ""); }

    public static int enterConstructor(Object thread, int component) { return begin(component, " new"); }

    public static void value(Object thread, int value) { arguments.append(' ').append(value); }

    public static void value(Object thread, long value) { arguments.append(' ').append(value).append('L'); }

    public static void value(Object thread, float value) { arguments.append(' ').append(value).append('F'); }

    public static void value(Object thread, double value) { arguments.append(' ').append(value).append('D'); }

    public static void value(Object thread, Object value) { arguments.append(' ').append(show(value)); }

    public static void entered(Object thread, int method) { print(thread, depth, "enter @" + method + arguments); }

    public static void calling(Object thread, int token, int site) {
        if (recording) print(thread, token, "calling @" + site);
    }

    public static void delegating(Object thread, int token) {
        if (token > 0) print(thread, token, "delegating");
    }

    public static void constructed(Object self, Object thread, int token) {
        if (token > 0) print(thread, token, "constructed " + show(self));
    }

    public static void returned(Object thread, int token, int ordinal) {
        if (token > 0) end(thread, token, "return#" + ordinal);
    }

    public static void returned(int value, Object thread, int token, int ordinal) {
        if (token > 0) end(thread, token, "return#" + ordinal + " " + value);
    }

    public static void returned(long value, Object thread, int token, int ordinal) {
        if (token > 0) end(thread, token, "return#" + ordinal + " " + value + "L");
    }

    public static void returned(float value, Object thread, int token, int ordinal) {
        if (token > 0) end(thread, token, "return#" + ordinal + " " + value + "F");
    }

    public static void returned(double value, Object thread, int token, int ordinal) {
        if (token > 0) end(thread, token, "return#" + ordinal + " " + value + "D");
    }

    public static void returned(Object value, Object thread, int token, int ordinal) {
        if (token > 0) end(thread, token, "return#" + ordinal + " " + show(value));
    }

    public static void threw(Throwable thrown, Object thread, int token) {
        if (token > 0) end(thread, token, "threw " + show(thrown));
    }

    public static void reading(int source) {
        if (recording) print(thread(), depth, "reading " + source);
    }

    public static void initializing() {}

    public static void initialized() {}

    public static void setting(Object argument, int setter) {}

    public static void setting(Object first, Object second, int setter) {}

    public static void ran(int site) {}

    public static long path(int site) { return 0; }

    public static long forkOrder(int left, int right, long word, int site) { return word; }

    public static long forkSign(int value, long word, int site) { return word; }

    public static long forkEqual(int left, int right, long word, int site) { return word; }

    public static long forkZero(int value, long word, int site) { return word; }

    public static long forkSame(Object left, Object right, long word, int site) { return word; }

    public static long forkNull(Object value, long word, int site) { return word; }

    public static long forkCase(long word, int site) { return word; }

    private static int begin(int component, String label) {
        if (!recording || component == UNRECORDED_COMPONENT) return 0;
        arguments = new StringBuilder(label);
        return ++depth;
    }

    private static void end(Object thread, int token, String event) {
        print(thread, token, event);
        depth = token - 1;
    }

    private static void print(Object thread, int token, String event) {
        if (thread != thread()) throw new AssertionError("a probe lost its thread");
        System.err.println(token + " " + event);
    }

    private static String show(Object value) {
        if (value == null) return "null";
        return value instanceof String ? "'" + value + "'" : value.getClass().getSimpleName();
    }
}
