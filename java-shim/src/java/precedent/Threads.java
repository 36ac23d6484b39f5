package java.precedent;

import static java.precedent.Memory.UNSAFE;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/** Finds the current thread's call stack. It goes by the Java thread, since a virtual one changes carriers. */
final class Threads {
    /** The field, because {@code getId} can be overridden. */
    private static final long ID = Native.fieldOffset(Thread.class, "tid");

    private static final int CACHE_SIZE = 4096;
    private static final CallStack[] CACHE = new CallStack[CACHE_SIZE];
    private static final ThreadLocal<CallStack> STACKS = new ThreadLocal<>();

    /** For threads that found no memory for a stack of their own. */
    private static final CallStack MUTED = new CallStack(-1);

    static {
        MUTED.muted = true;
    }

    private Threads() {}

    @ForceInline
    static CallStack current() {
        long thread = UNSAFE.getLong(Thread.currentThread(), ID);
        CallStack stack = CACHE[(int) thread & (CACHE_SIZE - 1)];
        return stack != null && stack.thread == thread ? stack : uncached(thread);
    }

    @DontInline
    private static CallStack uncached(long thread) {
        CallStack stack;
        try {
            stack = STACKS.get();
            if (stack == null) {
                stack = new CallStack(thread);
                STACKS.set(stack);
            }
        } catch (OutOfMemoryError full) {
            Native.outOfMemory();
            stack = MUTED;
        }
        CACHE[(int) thread & (CACHE_SIZE - 1)] = stack;
        return stack;
    }
}
