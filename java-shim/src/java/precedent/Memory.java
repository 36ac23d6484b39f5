package java.precedent;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;

/** Reads fields by offset, which runs no code and takes no lock. An offset is valid only for the class it came from. */
final class Memory {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();

    // How a field is read. Floating-point fields are read as their bits.
    static final int REFERENCE = 0;
    static final int BYTE = 1;
    static final int SHORT = 2;
    static final int CHAR = 3;
    static final int INT = 4;
    static final int LONG = 5;

    private Memory() {}

    @ForceInline
    static long primitive(Object base, long offset, int type) {
        if (type == INT) {
            return UNSAFE.getInt(base, offset);
        } else if (type == LONG) {
            return UNSAFE.getLong(base, offset);
        } else if (type == BYTE) {
            return UNSAFE.getByte(base, offset);
        }
        return type == CHAR ? UNSAFE.getChar(base, offset) : UNSAFE.getShort(base, offset);
    }

    static int width(int type) {
        return type == BYTE ? 1 : type == LONG ? 8 : type == INT ? 4 : 2;
    }
}
