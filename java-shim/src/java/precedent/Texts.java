package java.precedent;

import static java.precedent.Memory.UNSAFE;

import java.lang.reflect.Array;

/** Reads the JDK's objects that hold text as strings. It takes no lock, and initialises no class. */
final class Texts {
    /** A copy takes the application's heap. */
    private static final int MAX_COPIED = 1 << 16;

    private Texts() {}

    /** Null if it cannot be read now. */
    static String of(Object value, Shape shape) {
        if (shape.kind == Shape.TO_STRING) {
            return value instanceof Class ? ((Class<?>) value).getName() : value.toString();
        }
        // A StringBuffer's methods would take its lock.
        Object array = UNSAFE.getReference(value, shape.operands[0]);
        int count = UNSAFE.getInt(value, shape.operands[1]);
        boolean isUtf16 = shape.operands[2] >= 0 && UNSAFE.getByte(value, shape.operands[2]) != 0;
        if (!canCopy(array, count)) {
            return null;
        } else if (!isUtf16) {
            return beginning(array, count);
        }
        byte[] bytes = (byte[]) array;
        char[] units = new char[Math.min(count, bytes.length / 2)];
        for (int i = 0; i < units.length; i++) {
            units[i] = (char) (bytes[2 * i] & 0xff | bytes[2 * i + 1] << 8);
        }
        return new String(units);
    }

    /** As {@link #beginning}, but null if that would cost too much. */
    static String whole(Object array, int count) {
        return canCopy(array, count) ? beginning(array, count) : null;
    }

    private static boolean canCopy(Object array, int count) {
        return array != null && count >= 0 && count <= MAX_COPIED && (count <= Wire.MAX_TEXT_LENGTH || Credit.spend(count));
    }

    static boolean isText(Object value) {
        return value instanceof String || value instanceof StringBuilder || isTextArray(value);
    }

    static boolean isTextArray(Object array) {
        return array instanceof char[] || array instanceof byte[];
    }

    /** At most so many elements of a {@code char[]}, or of a {@code byte[]} as Latin-1. */
    @SuppressWarnings("deprecation") // The constructors with a charset may initialise a decoder.
    static String beginning(Object array, int count) {
        int length = Math.min(count, Array.getLength(array));
        return array instanceof char[] ? new String((char[]) array, 0, length) : new String((byte[]) array, 0, 0, length);
    }
}
