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

    /** A new stack, with the thread's table of locals. */
    private static final int STACK_BYTES = 400;

    private static final int MAX_BYTES_BETWEEN_FLUSHES = 256 * 1024;

    /** Threads race on it, which only makes it approximate. */
    private static int bytesSinceFlush;

    static {
        MUTED.muted = true;
    }

    private Threads() {}

    @ForceInline
    static long id() {
        return UNSAFE.getLong(Thread.currentThread(), ID);
    }

    @ForceInline
    static CallStack current() {
        long thread = id();
        CallStack stack = CACHE[(int) thread & (CACHE_SIZE - 1)];
        return stack != null && stack.thread == thread ? stack : uncached(thread);
    }

    /** The cache would keep the stacks of ended threads, so it is emptied now and then. Live ones come back to it. */
    static void noteAllocation(int bytes) {
        bytesSinceFlush += bytes;
        if (bytesSinceFlush > MAX_BYTES_BETWEEN_FLUSHES) {
            bytesSinceFlush = 0;
            for (int i = 0; i < CACHE_SIZE; i++) {
                CACHE[i] = null;
            }
        }
    }

    @DontInline
    private static CallStack uncached(long thread) {
        CallStack stack;
        try {
            stack = STACKS.get();
            if (stack == null) {
                stack = new CallStack(thread);
                STACKS.set(stack);
                noteAllocation(STACK_BYTES);
            }
        } catch (OutOfMemoryError full) {
            Native.outOfMemory();
            stack = MUTED;
        }
        CACHE[(int) thread & (CACHE_SIZE - 1)] = stack;
        return stack;
    }
}
