package java.precedent;

import jdk.internal.vm.annotation.ForceInline;

/**
 * What rewritten classes call. It is the only class of the shim that their loaders ever see.
 *
 * <p>A probed method keeps its thread's {@link CallStack} and a token in two locals. A positive token means that the
 * call crossed a border and is recorded. Everything here is small enough to inline; the work for a recorded call is out of line.
 */
public final class Probe {
    private Probe() {}

    @ForceInline
    public static Object thread() {
        return Threads.current();
    }

    /** {@code border} is the method's component, or under sampling the method. */
    @ForceInline
    public static int enter(Object thread, int border) {
        return ((CallStack) thread).enter(border, false);
    }

    @ForceInline
    public static int enterConstructor(Object thread, int border) {
        CallStack stack = (CallStack) thread;
        boolean isDelegate = stack.delegating;
        stack.delegating = false;
        return stack.enter(border, isDelegate);
    }

    /** The token of a method that only marks call sites. */
    @ForceInline
    public static int position(Object thread) {
        return ((CallStack) thread).insideToken(false);
    }

    public static void value(Object thread, int value) {
        ((CallStack) thread).stage(value);
    }

    public static void value(Object thread, long value) {
        ((CallStack) thread).stage(value);
    }

    public static void value(Object thread, float value) {
        ((CallStack) thread).stage(Float.floatToRawIntBits(value));
    }

    public static void value(Object thread, double value) {
        ((CallStack) thread).stage(Double.doubleToRawLongBits(value));
    }

    public static void value(Object thread, Object value) {
        ((CallStack) thread).stage(value);
    }

    public static void entered(Object thread, int method) {
        ((CallStack) thread).push(method);
    }

    @ForceInline
    public static void calling(Object thread, int token, int site) {
        ((CallStack) thread).mark(token, site);
    }

    /** No handler may cover {@code super()} or {@code this()}, so the constructor called there reports for both. */
    @ForceInline
    public static void delegating(Object thread, int token) {
        ((CallStack) thread).delegating = CallStack.endsAFrame(token);
    }

    @ForceInline
    public static void constructed(Object receiver, Object thread, int token) {
        ((CallStack) thread).constructed(receiver, token);
    }

    @ForceInline
    public static void returned(Object thread, int token, int instruction) {
        ((CallStack) thread).returned(token, instruction, Wire.NO_RESULT, 0, null);
    }

    @ForceInline
    public static void returned(int result, Object thread, int token, int instruction) {
        returned((long) result, thread, token, instruction);
    }

    @ForceInline
    public static void returned(float result, Object thread, int token, int instruction) {
        returned((long) Float.floatToRawIntBits(result), thread, token, instruction);
    }

    @ForceInline
    public static void returned(double result, Object thread, int token, int instruction) {
        returned(Double.doubleToRawLongBits(result), thread, token, instruction);
    }

    @ForceInline
    public static void returned(long result, Object thread, int token, int instruction) {
        ((CallStack) thread).returned(token, instruction, Wire.PRIMITIVE_RESULT, result, null);
    }

    @ForceInline
    public static void returned(Object result, Object thread, int token, int instruction) {
        ((CallStack) thread).returned(token, instruction, Wire.REFERENCE_RESULT, 0, result);
    }

    /** {@code source} is a bit of the trace's {@code Reads}. */
    @ForceInline
    public static void reading(int source) {
        Threads.current().read(source);
    }

    public static void initializing() {
        Threads.current().countInitializers(1);
    }

    public static void initialized() {
        Threads.current().countInitializers(-1);
    }

    public static void setting(Object argument, int setter) {
        setting(argument, null, setter);
    }

    public static void setting(Object first, Object second, int setter) {
        Threads.current().writeSetting(Settings.hash(setter, first, second));
    }

    /** Only test frameworks call it. */
    public static void hook(Object subject, int number) {
        Scenarios.hook(subject, number);
    }

    public static void threw(Throwable exception, Object thread, int token) {
        if (CallStack.endsAFrame(token)) {
            ((CallStack) thread).threw(token, exception);
        }
    }

    // For branches. A method with none only says that it ran. Any other keeps the word of Branches in a local.

    @ForceInline
    public static void ran(int site) {
        Branches.note(site, 0);
    }

    @ForceInline
    public static long path(int site) {
        Branches.note(site, 0);
        return 0;
    }

    @ForceInline
    public static long forkOrder(int left, int right, long word, int site) {
        return Branches.step(word, site, left < right ? Branches.LESS : left == right ? Branches.EQUAL : Branches.GREATER);
    }

    @ForceInline
    public static long forkSign(int value, long word, int site) {
        return forkOrder(value, 0, word, site);
    }

    @ForceInline
    public static long forkEqual(int left, int right, long word, int site) {
        return Branches.step(word, site, left == right ? Branches.EQUAL : Branches.LESS);
    }

    @ForceInline
    public static long forkZero(int value, long word, int site) {
        return Branches.step(word, site, value == 0 ? Branches.EQUAL : Branches.LESS);
    }

    @ForceInline
    public static long forkSame(Object left, Object right, long word, int site) {
        return Branches.step(word, site, left == right ? Branches.EQUAL : Branches.LESS);
    }

    @ForceInline
    public static long forkNull(Object value, long word, int site) {
        return Branches.step(word, site, value == null ? Branches.EQUAL : Branches.LESS);
    }

    @ForceInline
    public static long forkCase(long word, int site) {
        return Branches.step(word, site, Branches.EQUAL);
    }
}
