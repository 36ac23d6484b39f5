package java.precedent;

import java.lang.ref.WeakReference;
import java.util.Arrays;

/** How to flatten the objects of one class, as the agent decided. The class is held weakly, so that it can unload. */
final class Shape extends WeakReference<Class<?>> {
    // Kinds, with their operands. A field is its offset times 256 plus its type.
    /** An operand of {@link Inspectors} for each inspector. */
    static final int OBJECT = 0;
    /** As an object, for one that only holds a value or its parts. */
    static final int HOLDER = 1;
    /** As an object, for one of a type that is a secret. */
    static final int SECRET = 2;
    static final int ENUM = 3;
    /** The field of its value. */
    static final int BOX = 4;
    /** An immutable JDK object whose own method gives its text. */
    static final int TO_STRING = 5;
    /** The offsets of its array, its count, and its coder or -1. */
    static final int BUILDER = 6;
    /** The field of its first element. */
    static final int PRIMITIVE_ARRAY = 7;
    /** This and all later kinds are collections. {@link CollectionWalk} has their operands. */
    static final int ARRAY = 8;

    // Flags.
    static final int IDENTIFIED = 1;
    static final int MAP = 2;
    static final int ORDERED = 4;
    /** Null marks an empty place, and is never an element. */
    static final int SPARSE = 8;
    /** A view of a map's values. */
    static final int VALUES = 16;

    final int classHash;
    final int tag;
    final int kind;
    final int flags;
    final long[] operands;

    Shape(Class<?> type, long[] words) {
        super(type);
        classHash = System.identityHashCode(type);
        tag = Wire.FIRST_SHAPE + (int) words[0];
        kind = (int) words[1];
        flags = (int) words[2];
        operands = Arrays.copyOfRange(words, 3, words.length);
    }

    boolean is(int flag) {
        return (flags & flag) != 0;
    }

    boolean isImmutable() {
        return kind == TO_STRING || kind == ENUM || kind == BOX;
    }

    static long offset(long field) {
        return field >>> 8;
    }

    static int type(long field) {
        return (int) field & 0xff;
    }
}
