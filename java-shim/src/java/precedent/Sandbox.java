package java.precedent;

import static java.precedent.Memory.UNSAFE;

import java.lang.reflect.Array;
import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/** An evaluation's view of the heap: it may read anything, and write only to what it made. Every access is checked. */
final class Sandbox {
    private static final int MAX_ARRAY_LENGTH = 1 << 16;
    private static final int ALLOCATION_STEPS = 8;

    private final Budget budget;
    private Object[] made = new Object[32];
    private int madeCount;
    /** The newest write to a cache field of an object that the evaluation did not make. */
    private CacheWrite cacheWrites;

    Sandbox(Budget budget) {
        this.budget = budget;
    }

    void clear() {
        while (madeCount > 0) {
            made[--madeCount] = null;
        }
        cacheWrites = null;
    }

    Object adopt(Object object) {
        budget.take(ALLOCATION_STEPS);
        if (madeCount == made.length) {
            made = Arrays.copyOf(made, 2 * madeCount);
        }
        return made[madeCount++] = object;
    }

    /** What is written to tends to be new, or written to again, so the search starts at the end and moves it there. */
    boolean hasMade(Object object) {
        int last = madeCount - 1;
        int i = last;
        while (i >= 0 && made[i] != object) {
            i--;
        }
        budget.take((last - i) / 16);
        if (i >= 0 && i < last) {
            made[i] = made[last];
            made[last] = object;
        }
        return i >= 0;
    }

    void requireMade(Object object) {
        if (!hasMade(object)) {
            throw object == null ? Refusal.THROWS : Refusal.WRITES;
        }
    }

    Object newArray(Class<?> element, int length) {
        if (length > MAX_ARRAY_LENGTH) {
            throw Refusal.TOO_LARGE;
        }
        budget.take(Math.max(0, length / 2));
        return adopt(Array.newInstance(element, length));
    }

    /** The lengths of its dimensions are in the slots from {@code first} to before {@code end}. */
    Object newArray(Class<?> type, long[] lengths, int first, int end) {
        Object array = newArray(type.getComponentType(), (int) lengths[first]);
        for (int i = 0; first + 1 < end && i < lengths[first]; i++) {
            ((Object[]) array)[i] = newArray(type.getComponentType(), lengths, first + 1, end);
        }
        return array;
    }

    void copy(Object from, int start, Object to, int at, int length) {
        if (length != 0) {
            requireMade(to);
        }
        budget.take(Math.max(0, length / 8));
        System.arraycopy(from, start, to, at, length);
    }

    /** Replaces the object in the slot with its field. */
    @ForceInline
    void getField(Link field, long[] numbers, Object[] references, int slot) {
        Object object = holder(field, references[slot]);
        CacheWrite write = field.kind == Link.CACHE_FIELD ? lastWrite(object, field.value) : null;
        if (write != null) {
            numbers[slot] = write.number;
            references[slot] = write.reference;
        } else if (field.detail == Memory.REFERENCE) {
            references[slot] = UNSAFE.getReference(object, field.value);
        } else {
            numbers[slot] = Memory.primitive(object, field.value, (int) field.detail);
        }
    }

    @DontInline
    private CacheWrite lastWrite(Object object, long offset) {
        CacheWrite write = cacheWrites;
        while (write != null && (write.object != object || write.offset != offset)) {
            budget.take(1);
            write = write.earlier;
        }
        return write;
    }

    void putField(Link field, Object target, long number, Object reference) {
        Object object = holder(field, target);
        if (!hasMade(object)) {
            if (field.kind != Link.CACHE_FIELD) {
                throw Refusal.WRITES;
            }
            cacheWrites = new CacheWrite(object, field.value, number, reference, cacheWrites);
        } else if (field.detail == Memory.REFERENCE) {
            UNSAFE.putReference(object, field.value, reference);
        } else if (field.detail == Memory.LONG) {
            UNSAFE.putLong(object, field.value, number);
        } else if (field.detail == Memory.INT) {
            UNSAFE.putInt(object, field.value, (int) number);
        } else if (field.detail == Memory.BYTE) {
            UNSAFE.putByte(object, field.value, (byte) number);
        } else {
            UNSAFE.putShort(object, field.value, (short) number);
        }
    }

    static long primitiveElement(Object array, int i) {
        if (array instanceof int[]) {
            return ((int[]) array)[i];
        } else if (array instanceof byte[]) {
            return ((byte[]) array)[i];
        } else if (array instanceof char[]) {
            return ((char[]) array)[i];
        } else if (array instanceof long[]) {
            return ((long[]) array)[i];
        } else if (array instanceof double[]) {
            return Double.doubleToRawLongBits(((double[]) array)[i]);
        } else if (array instanceof float[]) {
            return Float.floatToRawIntBits(((float[]) array)[i]);
        }
        return array instanceof short[] ? ((short[]) array)[i] : ((boolean[]) array)[i] ? 1 : 0;
    }

    void putElement(Object array, int i, long number, Object reference) {
        requireMade(array);
        if (array instanceof Object[]) {
            ((Object[]) array)[i] = reference;
        } else if (array instanceof int[]) {
            ((int[]) array)[i] = (int) number;
        } else if (array instanceof byte[]) {
            ((byte[]) array)[i] = (byte) number;
        } else if (array instanceof char[]) {
            ((char[]) array)[i] = (char) number;
        } else if (array instanceof long[]) {
            ((long[]) array)[i] = number;
        } else if (array instanceof double[]) {
            ((double[]) array)[i] = Double.longBitsToDouble(number);
        } else if (array instanceof float[]) {
            ((float[]) array)[i] = Float.intBitsToFloat((int) number);
        } else if (array instanceof short[]) {
            ((short[]) array)[i] = (short) number;
        } else {
            ((boolean[]) array)[i] = (number & 1) != 0;
        }
    }

    /** An offset means something only in an object of the class that it came from. */
    private static Object holder(Link field, Object object) {
        if (!field.type().isInstance(object)) {
            throw Refusal.THROWS;
        }
        return object;
    }

    private static final class CacheWrite {
        final Object object;
        final long offset;
        final long number;
        final Object reference;
        final CacheWrite earlier;

        CacheWrite(Object object, long offset, long number, Object reference, CacheWrite earlier) {
            this.object = object;
            this.offset = offset;
            this.number = number;
            this.reference = reference;
            this.earlier = earlier;
        }
    }
}
