package java.precedent;

import java.util.concurrent.ConcurrentHashMap;

/** The agent's side of the evaluator. Each class carries its own links, so they go when it is unloaded. */
final class Linker extends ClassValue<ConcurrentHashMap<Integer, Link>> {
    // The symbols that the shim names itself.
    static final int CONTENTS = 0;
    static final int DRAIN = 1;
    /** Whether an object of the class may be made. */
    static final int INSTANTIABLE = 2;

    /** Each takes about 100 bytes when compiled, and 250 when interpreted. */
    private static final int SPARE_FRAMES = 512;
    private static final Linker LINKS = new Linker();

    private Linker() {}

    @Override
    protected ConcurrentHashMap<Integer, Link> computeValue(Class<?> type) {
        return new ConcurrentHashMap<Integer, Link>();
    }

    /** Null if there is none yet. The caller must have required room. */
    static Link known(Class<?> from, int symbol) {
        return LINKS.get(from).get(symbol);
    }

    static Link create(Class<?> from, int symbol) {
        Object[] referent = new Object[1];
        long[] words = link(from, symbol, referent);
        if (words == null) {
            throw Refusal.NO_ROOM;
        }
        Link link = new Link(from, symbol, words, referent[0]);
        if (link.isLasting()) {
            LINKS.get(from).put(symbol, link);
        }
        return link;
    }

    /** Overflows the stack now if it is nearly full. In a class's initialiser, that would ruin the class for good. */
    static void requireRoom() {
        descend(SPARE_FRAMES, 1, 2, 3, 4, 5, 6, 7, 8);
    }

    /** Tells what became of a getter: 0 if it was computed, or else the number of a {@link Refusal}. */
    static native void report(Class<?> type, int selector, int outcome);

    /**
     * Really calls a method or reads a static field. The arguments are in the slots from {@code first} on, and a
     * primitive result replaces the first. Returns a reference result, or {@code numbers} if it threw.
     */
    static native Object call(Class<?> owner, long member, long types, long[] numbers, Object[] references, int first);

    /** The words of a {@link Link}, or null if they cannot be had just now. */
    private static native long[] link(Class<?> from, int symbol, Object[] referent);

    /** The arguments are used after the call, so that each frame has to keep them. */
    private static long descend(int frames, long a, long b, long c, long d, long e, long f, long g, long h) {
        return frames == 0 ? a : ((((descend(frames - 1, b, c, d, e, f, g, h, a) ^ a) + b ^ c) + d ^ e) + f ^ g) + h;
    }
}
