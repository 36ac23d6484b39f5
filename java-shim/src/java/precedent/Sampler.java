package java.precedent;

import static java.precedent.Memory.UNSAFE;

import jdk.internal.vm.annotation.ForceInline;

/**
 * The shallow profile's accounts, which the agent reads and refills.
 *
 * <p>Each recorded call adds to its method's debt, and a method at the limit has no more calls recorded for their own
 * sake. Threads race on a debt, which only records a few calls more. A hot method's debt is read and not written, so it
 * stays in every core's cache.
 */
final class Sampler {
    private static final long TALLIES = Native.constant(Native.SAMPLER);

    static final boolean IS_ON = TALLIES != 0;

    /** How many of the calls that a sampled call makes are recorded with it, so that their order can be checked. */
    static final int FOLLOWED_CALLS = 512;

    /** Threads with ids below this have a stripe of tallies each, and need no atomic addition. Others share a few. */
    private static final int OWN_STRIPES = 512;

    private static final int SHARED_STRIPES = 64;
    private static final int STRIPE_BYTES = 64;
    /** For each method, its debt and its component. */
    private static final long ACCOUNTS = TALLIES + (OWN_STRIPES + SHARED_STRIPES) * STRIPE_BYTES;
    private static final int DEBT_LIMIT = 1000;
    private static final int UNTARGETED = Integer.MAX_VALUE;

    /** An event that takes longer has most likely waited for a core. */
    private static final long MAX_EVENT_NANOS = 1_000_000;

    private Sampler() {}

    @ForceInline
    static boolean isDue(int method) {
        return debt(method) < DEBT_LIMIT;
    }

    @ForceInline
    static int component(int method) {
        return UNSAFE.getInt(null, ACCOUNTS + 8L * method + 4);
    }

    static void noteRecorded(int method) {
        int debt = debt(method);
        if (debt < DEBT_LIMIT) {
            UNSAFE.putInt(null, ACCOUNTS + 8L * method, debt + 1);
        }
    }

    @ForceInline
    static void noteSkipped(int method, long thread) {
        if (debt(method) != UNTARGETED) {
            add(thread, 0, 1);
        }
    }

    static void noteTimeSince(long start, long thread) {
        add(thread, 8, Math.min(System.nanoTime() - start, MAX_EVENT_NANOS));
    }

    @ForceInline
    private static int debt(int method) {
        return UNSAFE.getInt(null, ACCOUNTS + 8L * method);
    }

    @ForceInline
    private static void add(long thread, int offset, long amount) {
        if (thread < OWN_STRIPES) {
            long tally = TALLIES + thread * STRIPE_BYTES + offset;
            UNSAFE.putLong(tally, UNSAFE.getLong(tally) + amount);
        } else {
            UNSAFE.getAndAddLong(null, TALLIES + (OWN_STRIPES + (thread & SHARED_STRIPES - 1)) * STRIPE_BYTES + offset, amount);
        }
    }
}
