package java.precedent;

import java.lang.ref.WeakReference;
import java.util.Arrays;

/**
 * What the agent made of one symbol, as seen from one class. It refers weakly to a class or a constant, and so pins no
 * loader: the class it was linked from keeps that alive.
 */
final class Link extends WeakReference<Object> {
    // Kinds, with the meaning of the value and the detail.
    /** The reason, and whether it may pass. */
    static final int REFUSED = 0;
    /** Its bits, unless it is the referent. */
    static final int CONSTANT = 1;
    /** Its offset, and its type as in {@link Memory}. */
    static final int FIELD = 2;
    /** As a field, for one that only saves work. A write to it lasts as long as the evaluation. */
    static final int CACHE_FIELD = 3;
    /** The number of its locals, and whether it is a method of a hash table. */
    static final int PROGRAM = 4;
    /** The symbol that selects the method in the receiver's class. */
    static final int VIRTUAL = 5;
    static final int ABSTRACT = 6;
    /** The symbol of its program, and whether it is serializable. The referent is its interface. */
    static final int LAMBDA = 7;
    /** This and the next three: the JVM's id for the member, and its types. */
    static final int STATIC_FIELD = 8;
    static final int PURE_CALL = 9;
    /** A call that changes its receiver alone. */
    static final int BUILDER_CALL = 10;
    static final int CLONE = 11;
    /** The result has the bits of the argument. */
    static final int SAME_BITS = 12;
    static final int GET_CLASS = 13;
    static final int IDENTITY_HASH = 14;
    static final int COPY_ARRAY = 15;
    static final int NEW_ARRAY = 16;

    private static final int HEADER_WORDS = 3;

    final WeakReference<Class<?>> from;
    final int symbol;
    final int kind;
    final long value;
    final long detail;
    final long[] steps;
    /** The link of each step that has run. */
    final Link[] links;
    /** Nothing else may hold an interned text. */
    final String text;

    /** For a virtual call, where it last went. */
    Link lastTarget;

    // For a getter. Threads race on these, which at worst repeats a report or an attempt.
    /** A bit for each outcome that the agent has been told of. */
    int reported;
    /** The cost of the refusals since the last success. */
    long wasted;
    int callsToSkip;

    Link(Class<?> from, int symbol, long[] words, Object referent) {
        super(referent);
        this.from = new WeakReference<Class<?>>(from);
        this.symbol = symbol;
        kind = (int) words[0];
        value = words[1];
        detail = words[2];
        steps = Arrays.copyOfRange(words, HEADER_WORDS, words.length);
        links = new Link[steps.length];
        text = referent instanceof String ? (String) referent : null;
    }

    Class<?> type() {
        return (Class<?>) get();
    }

    boolean isLasting() {
        return kind != REFUSED || detail == 0;
    }
}
