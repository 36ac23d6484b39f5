package java.precedent;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Follows a call through its branches. The call keeps one word in a local: the code of its latest fork, and below that two
 * bits for each fork of that page. A site is a method's number and then a fork's code.
 *
 * <p>A step is written only if it is not in a table of recent ones, so a loop costs no events after its first rounds.
 */
final class Branches {
    static final int LESS = 1;
    static final int EQUAL = 2;
    static final int GREATER = 3;

    private static final int STATE_BITS = 52;
    private static final int TABLE_BITS = 15;
    /** Threads race on it, which at worst writes a step again. */
    private static final long[] RECENT = new long[1 << TABLE_BITS];

    /** Changes with the scenario, so that each gives all its steps. */
    private static long epoch = 1;

    private Branches() {}

    @ForceInline
    static long step(long word, int site, int outcome) {
        int code = site & 0xfff;
        int shift = 2 * (code & 31) - 2;
        long others = word >>> STATE_BITS + 5 == code >>> 5 ? word & (1L << STATE_BITS) - 1 & ~(3L << shift) : 0;
        long state = others | (long) outcome << shift;
        note(site, word & -1L << STATE_BITS | state);
        return (long) code << STATE_BITS | state;
    }

    /** {@code step} is the previous fork's code, and below that the new state. */
    @ForceInline
    static void note(int site, long step) {
        // In the field, one thread's step stands for those of all.
        long salt = site * 0xc2b2ae3d27d4eb4fL + (Sampler.IS_ON ? 0 : Threads.id() * 0x165667b19e3779f9L) + epoch;
        long key = (step + salt) * 0x9e3779b97f4a7c15L;
        if (RECENT[(int) (key >>> 64 - TABLE_BITS) & RECENT.length - 1] != key) {
            write(site, step, key);
        }
    }

    static synchronized void startOver() {
        epoch = epoch * 0x5851f42d4c957f2dL + 1;
    }

    @DontInline
    private static void write(int site, long step, long key) {
        try {
            if (Threads.current().writeStep(site, step >>> STATE_BITS, step & (1L << STATE_BITS) - 1)) {
                RECENT[(int) (key >>> 64 - TABLE_BITS)] = key;
            }
        } catch (StackOverflowError overflow) {
            // The application made no call here, and may have stack enough for what it does.
        }
    }
}
