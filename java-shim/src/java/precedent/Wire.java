package java.precedent;

import static java.precedent.Memory.UNSAFE;

import jdk.internal.vm.annotation.ForceInline;

/** Writes the smallest units of a chunk, as {@code trace/src/wire.rs} reads them. Each method returns where it ended. */
final class Wire {
    // Events.
    static final int ENTERED = 0;
    static final int RETURNED = 1;
    static final int THREW = 2;
    static final int ABANDONED = 3;
    static final int CONFIGURED = 7;
    static final int STEPPED = 11;

    /** Where an exit's header has what the call read: above the kind, and the number of the return instruction. */
    static final int READS_SHIFT = 18;
    /** Among those bits: sampling left out some of the calls that it made. */
    static final int GAPS = 128 << READS_SHIFT;

    // What follows an exit's header.
    static final int NO_RESULT = 0;
    static final int PRIMITIVE_RESULT = 1;
    static final int REFERENCE_RESULT = 2;

    // Tags of references.
    static final int NULL = 0;
    static final int NOT_CAPTURED = 1;
    static final int MASKED = 2;
    static final int CYCLE = 3;
    static final int UNCHANGED = 4;
    static final int END = 5;
    static final int SHALLOW = 6;
    static final int IDENTIFIED = 7;
    static final int PRIMITIVE = 8;
    static final int FIRST_SHAPE = 9;

    static final int MAX_NUMBER_BYTES = 9;
    static final int MAX_TEXT_LENGTH = 512;

    private static final long STRING_VALUE = Native.fieldOffset(String.class, "value");
    /** -1 on JDK 8, where every string is UTF-16. */
    private static final long STRING_CODER = Native.fieldOffset(String.class, "coder");
    /** In HotSpot the elements of a {@code char[]} start at the same offset. */
    private static final long STRING_BYTES = Native.constant(Native.BYTE_ARRAY_BASE);

    private Wire() {}

    /** Seven bits a byte, with the length in the first byte's trailing zeros. It may store up to 8 bytes. */
    @ForceInline
    static long number(long at, long value) {
        if (value >>> 56 != 0) {
            UNSAFE.putByte(at, (byte) 0);
            UNSAFE.putLong(at + 1, value);
            return at + 9;
        }
        // Times 37 over 256 divides by 7 in this range.
        int more = (63 - Long.numberOfLeadingZeros(value | 1)) * 37 >>> 8;
        UNSAFE.putLong(at, (value << 1 | 1) << more);
        return at + more + 1;
    }

    /** A number below 128. */
    @ForceInline
    static long tag(long at, int tag) {
        UNSAFE.putByte(at, (byte) (tag << 1 | 1));
        return at + 1;
    }

    @ForceInline
    static boolean isTag(long at, int tag) {
        return UNSAFE.getByte(null, at) == (byte) (tag << 1 | 1);
    }

    @ForceInline
    static long afterNumber(long at) {
        return at + 1 + Integer.numberOfTrailingZeros(UNSAFE.getByte(null, at) | 0x100);
    }

    /** It may load up to 7 bytes more. */
    @ForceInline
    static boolean areEqual(long left, long right, int bytes) {
        for (; bytes > 8; bytes -= 8, left += 8, right += 8) {
            if (UNSAFE.getLong(left) != UNSAFE.getLong(right)) {
                return false;
            }
        }
        return (UNSAFE.getLong(left) ^ UNSAFE.getLong(right)) << 64 - 8 * bytes == 0;
    }

    @ForceInline
    static long signed(long at, long value) {
        return number(at, value << 1 ^ value >> 63);
    }

    @ForceInline
    static long text(long at, String text) {
        int length = text.length();
        int kept = Math.min(length, MAX_TEXT_LENGTH);
        int isUtf16 = STRING_CODER < 0 ? 1 : UNSAFE.getByte(text, STRING_CODER);
        at = number(at, kept << 2 | isUtf16 << 1 | (kept < length ? 1 : 0));
        at = copy(at, UNSAFE.getReference(text, STRING_VALUE), kept << isUtf16);
        return kept < length ? number(number(at, length), text.hashCode() & 0xffffffffL) : at;
    }

    /** What was written and then taken back must not stay in a buffer that outlives the JVM. */
    static void erase(long from, long to) {
        for (long at = from; at < to; at += 8) {
            UNSAFE.putLong(at, 0);
        }
    }

    /** A hash of 0 means that there is none. */
    static long collectionTrailer(long at, int size, boolean isOrdered, long hash) {
        at = number(at, (long) size << 2 | (isOrdered ? 2 : 0) | (hash != 0 ? 1 : 0));
        return hash != 0 ? number(at, hash) : at;
    }

    /** Most strings are too short to pay for {@code copyMemory}. A word that ends early starts in the array's header. */
    @ForceInline
    private static long copy(long at, Object array, int bytes) {
        long last = UNSAFE.getLong(array, STRING_BYTES + bytes - 8);
        if (bytes <= 8) {
            UNSAFE.putLong(at, last >>> 64 - 8 * bytes);
        } else if (bytes <= 16) {
            UNSAFE.putLong(at, UNSAFE.getLong(array, STRING_BYTES));
            UNSAFE.putLong(at + bytes - 8, last);
        } else {
            UNSAFE.copyMemory(array, STRING_BYTES, null, at, bytes);
        }
        return at + bytes;
    }
}
