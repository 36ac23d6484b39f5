package java.precedent;

import static java.precedent.Memory.UNSAFE;

import java.util.Calendar;
import java.util.Date;

/** Gets an inspector's value, when that takes more than reading a field. An operand is an argument and a type. */
final class Inspectors {
    // Types beside those of Memory. The argument of the first four is an offset.
    /** A reference that stands for null when it points at its holder. */
    static final int SELF_IS_NULL = 6;
    /** A reference whose null means that there is no value. */
    static final int NULL_IS_ABSENT = 7;
    static final int IS_NOT_NULL = 8;
    /** The {@code int[]} of a number, which is captured whatever the depth. */
    static final int DIGITS = 9;
    /** The argument is the evaluator's selector. */
    static final int COMPUTED = 10;
    /** The user named it. The argument is the agent's number for it. */
    static final int CALLED = 11;
    /** The time of a {@code Date} or {@code Calendar}. For a calendar, the argument is the offset of its zone. */
    static final int MILLIS = 12;
    /** A map's keys and values, by evaluation. */
    static final int ENTRIES = 13;
    /** A {@code char[]} or {@code byte[]} as text. The argument is a pair: its offset, and that of its count. */
    static final int FILLED = 14;
    /** An inspector of the JDK's object in a field. The argument is a pair: the offset, and the inspector's place. */
    static final int FORWARDED = 15;

    // Flags.
    static final int UNORDERED = 0x20;
    static final int SECRET = 0x40;
    /** The value of a pair, which is a secret if the text before it names one. */
    static final int PAIR_VALUE = 0x80;

    static final int TYPE_MASK = 0x1f;

    private static final int PAIR_BITS = 24;

    private Inspectors() {}

    /** A reference, or one of the evaluator's two marks. */
    static Object valueOf(Object object, long operand, Evaluator evaluator) {
        int type = (int) operand & TYPE_MASK;
        long argument = Shape.offset(operand);
        if (type == COMPUTED) {
            return evaluator.evaluate(object, (int) argument);
        } else if (type == CALLED) {
            return call(object, (int) argument, evaluator);
        } else if (type == MILLIS) {
            return millis(object, argument, evaluator);
        } else if (type == ENTRIES) {
            Object[] entries = evaluator.contents(object);
            return entries == null ? Evaluator.REFUSED : new Entries(entries);
        } else if (type == FILLED || type == FORWARDED) {
            Object inner = UNSAFE.getReference(object, argument >>> PAIR_BITS);
            int second = (int) argument & (1 << PAIR_BITS) - 1;
            Object value = type == FILLED ? Texts.whole(inner, UNSAFE.getInt(object, second)) : forwarded(inner, second, evaluator);
            return value == null ? Evaluator.REFUSED : value;
        } else if (type >= Memory.BYTE && type <= Memory.LONG) {
            return primitive(Memory.primitive(object, argument, type), evaluator);
        }
        Object field = UNSAFE.getReference(object, argument);
        if (type == IS_NOT_NULL) {
            return primitive(field != null ? 1 : 0, evaluator);
        } else if (type == NULL_IS_ABSENT && field == null) {
            return Evaluator.REFUSED;
        }
        return type == SELF_IS_NULL && field == object ? null : field;
    }

    /** It goes through the inner object's own shape, since an offset holds only for the class that it came from. */
    private static Object forwarded(Object inner, int place, Evaluator evaluator) {
        if (inner == null || inner.getClass().getClassLoader() != null) {
            return null;
        }
        Shape shape = Shapes.of(inner);
        return shape.kind <= Shape.HOLDER && place < shape.operands.length ? valueOf(inner, shape.operands[place], evaluator) : null;
    }

    private static Object call(Object object, int inspector, Evaluator evaluator) {
        long[] bits = new long[1];
        Object result = Native.call(object, inspector, bits, Evaluator.REFUSED);
        return result == bits ? primitive(bits[0], evaluator) : result;
    }

    /** Both classes work their time out lazily, so a copy is asked. The agent plans this for the JDK's own classes only. */
    private static Object millis(Object object, long zone, Evaluator evaluator) {
        try {
            if (object instanceof Date) {
                return primitive(((Date) ((Date) object).clone()).getTime(), evaluator);
            } else if (UNSAFE.getReference(object, zone).getClass().getClassLoader() == null) {
                return primitive(((Calendar) ((Calendar) object).clone()).getTimeInMillis(), evaluator);
            }
            return Evaluator.REFUSED;
        } catch (RuntimeException invalidFields) {
            return Evaluator.REFUSED;
        }
    }

    private static Object primitive(long bits, Evaluator evaluator) {
        evaluator.primitive = bits;
        return Evaluator.PRIMITIVE;
    }

    /** Keys and values in turn, which the agent describes as a map. */
    static final class Entries {
        final Object[] table;

        Entries(Object[] table) {
            this.table = table;
        }
    }
}
