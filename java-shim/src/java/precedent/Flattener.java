package java.precedent;

import static java.precedent.Memory.UNSAFE;

import java.lang.reflect.Array;
import jdk.internal.vm.annotation.ForceInline;

/** Writes references as trees of values, within a depth and a budget of bytes. Each method returns where it ended. */
final class Flattener {
    static final int MAX_ELEMENTS = 100;

    private static final int ROOT_BUDGET = 16 * 1024;
    private static final int EVENT_BUDGET = 48 * 1024;
    /** The budget is tested between values, so one leaf may overrun it, and each of 255 arguments may add a number. */
    static final int MAX_EVENT_BYTES = EVENT_BUDGET + 8 * 1024;

    /** An object and a collection for each level of the greatest depth. */
    private static final int MAX_NESTING = 64;

    private static final long MAX_CREDIT = 1 << 26;
    private static final long CREDIT_PER_EVENT = 256;

    private static final long BUFFER = Native.constant(Native.BUFFER);
    private static final long SLOT_BYTES = Native.constant(Native.SLOT_BYTES);
    private static final Flattener[] BY_SLOT = new Flattener[(int) Native.constant(Native.SLOTS)];
    private static final Shape STRING = Shapes.of("");

    /** The address past which values are not captured. */
    long limit;

    /**
     * How many elements past the size limit may still be hashed. Each event earns some, so a huge collection that is
     * passed again and again costs no more than a small one.
     */
    private long credit = MAX_CREDIT;

    private long eventLimit;
    private boolean hasCollections;
    private final Object[] ancestors = new Object[MAX_NESTING];
    private final CollectionWalk[] walks = new CollectionWalk[MAX_NESTING];

    static Flattener ofSlot(long slot) {
        int index = (int) ((slot - BUFFER) / SLOT_BYTES);
        if (BY_SLOT[index] == null) {
            BY_SLOT[index] = new Flattener();
        }
        return BY_SLOT[index];
    }

    long entry(long at, long plan, Object[] references, int from, int to) {
        begin(at, plan);
        for (int i = from; i < to; i++) {
            at = root(at, references[i], Plan.depth(plan), false);
        }
        return at;
    }

    /** The result comes first, so that a large receiver cannot use up its budget. */
    long exit(long at, long plan, boolean hasResult, Object result, Object[] references, int from, int to) {
        begin(at, plan);
        if (hasResult) {
            at = root(at, result, Plan.hasValues(plan) ? Plan.depth(plan) : 0, false);
        }
        for (int i = from; i < to; i++) {
            at = root(at, references[i], Plan.depth(plan), true);
        }
        return at;
    }

    /** Whether so many elements may be visited. If so, they are paid for. */
    boolean spend(long elements) {
        boolean isAffordable = elements <= credit;
        credit -= isAffordable ? elements : 0;
        return isAffordable;
    }

    /** {@code depth} is how many more inspectors may be followed, and {@code nesting} counts the enclosing values. */
    @ForceInline
    long value(long at, Object value, int depth, int nesting, boolean isElement) {
        if (value == null) {
            return Wire.number(at, Wire.NULL);
        } else if (at > limit) {
            return Wire.number(at, Wire.NOT_CAPTURED);
        } else if (value instanceof String) {
            return Wire.text(Wire.number(at, STRING.tag), (String) value);
        }
        return shaped(at, value, Shapes.of(value), depth, nesting, isElement);
    }

    private void begin(long at, long plan) {
        eventLimit = at + EVENT_BUDGET;
        hasCollections = Plan.hasCollections(plan);
        credit = Math.min(MAX_CREDIT, credit + CREDIT_PER_EVENT);
    }

    private long root(long at, Object value, int depth, boolean isRepeat) {
        limit = Math.min(at + ROOT_BUDGET, eventLimit);
        try {
            if (value == null || value instanceof String || at > limit) {
                return isRepeat && at <= limit ? Wire.number(at, Wire.UNCHANGED) : value(at, value, depth, 0, false);
            }
            Shape shape = Shapes.of(value);
            if (isRepeat && shape.isImmutable()) {
                return Wire.number(at, Wire.UNCHANGED);
            }
            boolean isIdentified = shape.is(Shape.IDENTIFIED) && depth > 0 && fits(at, shape);
            return isIdentified
                    ? object(Identities.write(at, value), value, shape, depth, 0)
                    : shaped(at, value, shape, depth, 0, false);
        } catch (Throwable failure) {
            // The stack or the heap is full. Neither is the application's concern until it needs them itself.
            for (int i = 0; i < MAX_NESTING; i++) {
                ancestors[i] = null;
            }
            return Wire.number(at, Wire.NOT_CAPTURED);
        }
    }

    private long shaped(long at, Object value, Shape shape, int depth, int nesting, boolean isElement) {
        if (shape.kind == Shape.BOX) {
            long field = shape.operands[0];
            long bits = Memory.primitive(value, Shape.offset(field), Shape.type(field));
            return Wire.signed(Wire.number(at, shape.tag), bits);
        } else if (shape.kind == Shape.ENUM) {
            Object name = UNSAFE.getReference(value, Shape.offset(shape.operands[0]));
            return name == null ? shallow(at, shape) : Wire.text(Wire.number(at, shape.tag), (String) name);
        }
        for (int i = 0; i < nesting; i++) {
            if (ancestors[i] == value) {
                return Wire.number(at, Wire.CYCLE);
            }
        }
        if (shape.kind == Shape.OBJECT) {
            return depth > 0 && fits(at, shape) ? object(at, value, shape, depth, nesting) : shallow(at, shape);
        }
        // Elements are as deep as their collection, so only a collection of collections uses up a level.
        int elementDepth = hasCollections ? depth - (isElement ? 1 : 0) : 0;
        if (shape.kind == Shape.PRIMITIVE_ARRAY) {
            return primitiveArray(at, value, shape, elementDepth > 0);
        }
        if (walks[nesting] == null) {
            walks[nesting] = new CollectionWalk(this, nesting + 1);
        }
        ancestors[nesting] = value;
        long end = walks[nesting].write(at, value, shape, elementDepth);
        ancestors[nesting] = null;
        return end != 0 ? end : shallow(at, shape);
    }

    private long object(long at, Object object, Shape shape, int depth, int nesting) {
        at = Wire.number(at, shape.tag);
        // Whatever its first inspectors take, the later ones need room for a number each.
        limit -= reserve(shape);
        for (long field : shape.operands) {
            int type = Shape.type(field);
            if (type != Memory.REFERENCE && type != Shape.SELF_IS_NULL) {
                at = Wire.signed(at, Memory.primitive(object, Shape.offset(field), type));
                continue;
            }
            Object child = UNSAFE.getReference(object, Shape.offset(field));
            if (child == null || child instanceof String) {
                at = value(at, child, 0, 0, false);
            } else {
                ancestors[nesting] = object;
                at = value(at, type == Shape.SELF_IS_NULL && child == object ? null : child, depth - 1, nesting + 1, false);
                ancestors[nesting] = null;
            }
        }
        limit += reserve(shape);
        return at;
    }

    private long primitiveArray(long at, Object array, Shape shape, boolean hasElements) {
        long first = Shape.offset(shape.operands[0]);
        int type = Shape.type(shape.operands[0]);
        long width = Memory.width(type);
        int length = Array.getLength(array);
        int kept = hasElements ? Math.min(length, MAX_ELEMENTS) : 0;
        at = Wire.number(Wire.number(at, shape.tag), kept);
        for (int i = 0; i < kept; i++) {
            at = Wire.signed(at, Memory.primitive(array, first + i * width, type));
        }
        long hash = 0;
        if (hasElements && kept < length && spend(length)) {
            for (int i = 0; i < length; i++) {
                hash = CollectionWalk.mix(hash + Memory.primitive(array, first + i * width, type));
            }
        }
        return Wire.collectionTrailer(at, length, true, hash);
    }

    private boolean fits(long at, Shape shape) {
        return at + reserve(shape) <= limit;
    }

    private static int reserve(Shape shape) {
        return shape.operands.length * Wire.MAX_NUMBER_BYTES;
    }

    private static long shallow(long at, Shape shape) {
        return Wire.number(Wire.number(at, Wire.SHALLOW), shape.tag);
    }
}
