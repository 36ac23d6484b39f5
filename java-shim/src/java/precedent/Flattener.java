package java.precedent;

import static java.precedent.Memory.UNSAFE;

import java.lang.reflect.Array;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/** Writes references as trees of values, within a depth and a budget of bytes. Each method returns where it ended. */
final class Flattener {
    static final int MAX_ELEMENTS = 100;

    private static final int ROOT_BUDGET = 16 * 1024;
    private static final int EVENT_BUDGET = 48 * 1024;
    /** The budget is tested between values, so one leaf may overrun it, and each of 255 arguments may add a number. */
    static final int MAX_EVENT_BYTES = EVENT_BUDGET + 8 * 1024;

    private static final int MAX_NESTING = 96;
    /** How far into a secret object its texts are looked for. */
    private static final int SECRET_DEPTH = 2;
    /** How far past its kept elements an array of text is searched for the rest of a secret. */
    private static final int SECRET_OVERHANG = 64;

    private static final long BUFFER = Native.constant(Native.BUFFER);
    private static final long SLOT_BYTES = Native.constant(Native.SLOT_BYTES);
    private static final Flattener[] BY_SLOT = new Flattener[(int) Native.constant(Native.SLOTS)];
    private static final int STRING_TAG = Shapes.of("").tag;

    /** The address past which values are not captured. */
    long limit;

    /** What {@link Secrets} said of the last text. Whoever asks clears it first. */
    int lastVerdict;

    /** The next collection's order is an accident, as with the {@code toArray()} of a set. */
    boolean isUnordered;

    private long eventLimit;
    private boolean hasCollections;
    private boolean isInsideSecret;
    private Evaluator evaluator;
    private boolean isEvaluating;
    private final EntryBytes entryBytes = new EntryBytes();
    private final Object[] ancestors = new Object[MAX_NESTING];
    private final CollectionWalk[] walks = new CollectionWalk[MAX_NESTING];

    /** For a slot that was just leased. */
    static Flattener ofSlot(long slot) {
        int index = (int) ((slot - BUFFER) / SLOT_BYTES);
        if (BY_SLOT[index] == null) {
            BY_SLOT[index] = new Flattener();
        }
        BY_SLOT[index].entryBytes.beginChunk();
        return BY_SLOT[index];
    }

    /** In {@code put("password", text)}, the first argument makes the second a secret. */
    @ForceInline
    long entry(long at, long plan, Object[] references, int from, int to) {
        begin(at, plan);
        boolean followsName = false;
        for (int i = from; i < to; i++) {
            Object value = references[i];
            lastVerdict = Secrets.CLEAN;
            boolean isSecret = Plan.isSecretReference(plan, i - from) || (followsName && Texts.isText(value));
            int appearance = i == from && Plan.isInstanceMethod(plan) ? Identities.CALLED : Identities.MENTIONED;
            long start = at;
            at = root(at, value, depthOf(plan, i - from), isSecret, false, appearance);
            entryBytes.note(i, start, at);
            followsName = lastVerdict >= Secrets.NAME && value instanceof String;
        }
        end();
        return at;
    }

    /** The result comes first, so that a large receiver cannot use up its budget. */
    @ForceInline
    long exit(long at, long plan, int header, boolean hasResult, Object result, Object[] references, int from, int to) {
        begin(at, plan);
        if (hasResult) {
            boolean isSecret = header != Wire.THREW && (Plan.isSecretResult(plan) || (Texts.isText(result) && asksForSecret(references, from, to)));
            at = root(at, result, Plan.hasValues(plan) ? Plan.depth(plan) : 0, isSecret, false, Identities.MENTIONED);
        }
        for (int i = from; i < to; i++) {
            boolean isSecret = Plan.isSecretReference(plan, i - from) || (i > from && Texts.isText(references[i]) && asksForSecret(references, i - 1, i));
            int appearance = i == from && Plan.isConstructor(plan) ? Identities.CONSTRUCTED : Identities.MENTIONED;
            at = entryBytes.shorten(i, at, root(at, references[i], depthOf(plan, i - from), isSecret, true, appearance));
        }
        end();
        return at;
    }

    /** {@code depth} is how many more inspectors may be followed, and {@code nesting} counts the enclosing values. */
    @ForceInline
    long value(long at, Object value, int depth, int nesting, boolean isElement) {
        if (value == null) {
            return Wire.tag(at, Wire.NULL);
        } else if (at > limit) {
            return Wire.tag(at, Wire.NOT_CAPTURED);
        } else if (value instanceof String) {
            return text(at, STRING_TAG, (String) value);
        }
        return shaped(at, value, Shapes.of(value), depth, nesting, isElement);
    }

    /** As {@link #value}, for what an argument or a result directly holds. A component's object gets its identity. */
    long held(long at, Object value, int depth, boolean isElement) {
        if (value != null && !(value instanceof String) && depth > 0 && !isInsideSecret) {
            Shape shape = Shapes.of(value);
            if (shape.is(Shape.IDENTIFIED) && fits(at + Identities.MAX_BYTES, shape)) {
                at = Identities.write(at, value, Identities.MENTIONED);
                return object(at, value, shape, depth, 1);
            }
        }
        return value(at, value, depth, 1, isElement);
    }

    /** Writes only that there is a value, but first makes its texts known as secrets. */
    @DontInline
    long secret(long at, Object value, int nesting) {
        if (value == null || value instanceof Boolean || value instanceof Enum) {
            return value(at, value, 0, nesting, false);
        }
        boolean wasInside = isInsideSecret;
        isInsideSecret = true;
        long end = value(at, value, wasInside ? 0 : SECRET_DEPTH, nesting, false);
        isInsideSecret = wasInside;
        Wire.erase(at, end);
        return Wire.tag(at, Wire.MASKED);
    }

    Evaluator evaluator() {
        if (evaluator == null) {
            evaluator = new Evaluator();
        }
        if (!isEvaluating) {
            isEvaluating = true;
            evaluator.beginEvent();
        }
        return evaluator;
    }

    @ForceInline
    private void begin(long at, long plan) {
        eventLimit = at + EVENT_BUDGET;
        hasCollections = Plan.hasCollections(plan);
    }

    @ForceInline
    private void end() {
        if (isEvaluating) {
            isEvaluating = false;
            evaluator.endEvent();
        }
    }

    /** Negated for a receiver whose state no model reads, unless it belongs to a component. */
    @ForceInline
    private static int depthOf(long plan, int index) {
        return index == 0 && Plan.ignoresReceiver(plan) ? -Plan.depth(plan) : Plan.depth(plan);
    }

    /** As {@code getProperty("password")} does. */
    @ForceInline
    private static boolean asksForSecret(Object[] references, int from, int to) {
        for (int i = from; i < to; i++) {
            if (references[i] instanceof String && Secrets.verdict((String) references[i]) >= Secrets.NAME) {
                return true;
            }
        }
        return false;
    }

    @ForceInline
    private long root(long at, Object value, int depth, boolean isSecret, boolean isRepeat, int appearance) {
        if (isRepeat && (value == null || value instanceof String)) {
            return Wire.tag(at, Wire.UNCHANGED);
        }
        limit = Math.min(at + ROOT_BUDGET, eventLimit);
        try {
            if (isSecret) {
                return secret(at, value, 0);
            } else if (value == null || value instanceof String || at > limit) {
                return value(at, value, depth, 0, false);
            }
            Shape shape = Shapes.of(value);
            if (depth < 0) {
                depth = shape.is(Shape.IDENTIFIED) ? -depth : 0;
            }
            if (shape.kind == Shape.OBJECT && depth > 0 && fits(at, shape)) {
                return object(shape.is(Shape.IDENTIFIED) ? Identities.write(at, value, appearance) : at, value, shape, depth, 0);
            }
            return isRepeat && shape.isImmutable() ? Wire.tag(at, Wire.UNCHANGED) : shaped(at, value, shape, depth, 0, false);
        } catch (Throwable failure) {
            // The stack or the heap is full. Neither is the application's concern until it needs them itself.
            for (int i = 0; i < MAX_NESTING; i++) {
                ancestors[i] = null;
            }
            isInsideSecret = false;
            isUnordered = false;
            if (failure instanceof OutOfMemoryError) {
                Threads.current().stopForFullHeap();
            }
            return Wire.tag(at, Wire.NOT_CAPTURED);
        }
    }

    @ForceInline
    private long text(long at, int tag, String text) {
        if (isInsideSecret) {
            Secrets.learn(text);
        }
        lastVerdict = isInsideSecret ? Secrets.SECRET : Secrets.verdict(text);
        return lastVerdict == Secrets.SECRET ? Wire.tag(at, Wire.MASKED) : Wire.text(Wire.number(at, tag), text);
    }

    @DontInline
    private long shaped(long at, Object value, Shape shape, int depth, int nesting, boolean isElement) {
        if (shape.kind == Shape.BOX) {
            long field = shape.operands[0];
            long bits = Memory.primitive(value, Shape.offset(field), Shape.type(field));
            return Wire.signed(Wire.number(at, shape.tag), bits);
        } else if (shape.kind == Shape.ENUM) {
            String name = ((Enum<?>) value).name();
            return name == null ? shallow(at, shape) : Wire.text(Wire.number(at, shape.tag), name);
        } else if (shape.kind == Shape.TO_STRING || shape.kind == Shape.BUILDER) {
            String text = Texts.of(value, shape);
            return text == null ? shallow(at, shape) : text(at, shape.tag, text);
        }
        for (int i = 0; i < nesting; i++) {
            if (ancestors[i] == value) {
                return Wire.tag(at, Wire.CYCLE);
            }
        }
        if (nesting == MAX_NESTING) {
            return shallow(at, shape);
        } else if (shape.kind == Shape.SECRET && !isInsideSecret) {
            return secret(at, value, nesting);
        } else if (shape.kind <= Shape.SECRET) {
            // An Optional or a date is no step away from its holder.
            int own = shape.kind == Shape.HOLDER ? depth + 1 : depth;
            return own > 0 && fits(at, shape) ? object(at, value, shape, own, nesting) : shallow(at, shape);
        }
        // Elements are as deep as their collection, so only a collection of collections uses up a level.
        int elementDepth = hasCollections ? depth - (isElement ? 1 : 0) : 0;
        if (shape.kind == Shape.PRIMITIVE_ARRAY) {
            return holdsSecret(value) ? Wire.tag(at, Wire.MASKED) : primitiveArray(at, value, shape, elementDepth > 0);
        }
        if (walks[nesting] == null) {
            walks[nesting] = new CollectionWalk(this, nesting + 1);
        }
        ancestors[nesting] = value;
        long end = walks[nesting].write(at, value, shape, Math.max(0, elementDepth));
        ancestors[nesting] = null;
        return end != 0 ? end : shallow(at, shape);
    }

    @ForceInline
    private long object(long at, Object object, Shape shape, int depth, int nesting) {
        at = Wire.number(at, shape.tag);
        // Whatever its first inspectors take, the later ones need room for a number each.
        limit -= reserve(shape);
        lastVerdict = Secrets.CLEAN;
        for (long operand : shape.operands) {
            int type = Shape.type(operand);
            Object child;
            if (type >= Memory.BYTE && type <= Memory.LONG) {
                at = Wire.signed(at, Memory.primitive(object, Shape.offset(operand), type));
            } else if (type == Memory.REFERENCE
                    && at <= limit
                    && (child = UNSAFE.getReference(object, Shape.offset(operand))) instanceof String) {
                at = text(at, STRING_TAG, (String) child);
            } else {
                at = inspected(at, object, operand, depth - 1, nesting);
            }
        }
        limit += reserve(shape);
        return at;
    }

    @DontInline
    private long inspected(long at, Object object, long operand, int depth, int nesting) {
        Object child = at > limit ? Evaluator.REFUSED : childOf(object, operand);
        boolean isSecret = (operand & Inspectors.SECRET) != 0
                || ((operand & Inspectors.PAIR_VALUE) != 0 && lastVerdict >= Secrets.NAME);
        if (child == Evaluator.REFUSED) {
            return Wire.tag(at, Wire.NOT_CAPTURED);
        } else if (child == Evaluator.PRIMITIVE) {
            return isSecret ? Wire.tag(at, Wire.MASKED) : Wire.signed(Wire.tag(at, Wire.PRIMITIVE), evaluator.primitive);
        } else if (Shape.type(operand) == Inspectors.DIGITS && child != null) {
            return primitiveArray(at, child, Shapes.of(child), true);
        }
        ancestors[nesting] = object;
        isUnordered = (operand & Inspectors.UNORDERED) != 0;
        if (isSecret) {
            at = secret(at, child, nesting + 1);
        } else if (nesting == 0 && Shape.type(operand) == Inspectors.NULL_IS_ABSENT) {
            // The content of an Optional.
            at = held(at, child, depth, false);
        } else {
            at = value(at, child, depth, nesting + 1, false);
        }
        isUnordered = false;
        ancestors[nesting] = null;
        return at;
    }

    private Object childOf(Object object, long operand) {
        boolean isField = Shape.type(operand) == Memory.REFERENCE;
        return isField ? UNSAFE.getReference(object, Shape.offset(operand)) : Inspectors.valueOf(object, operand, evaluator());
    }

    private boolean holdsSecret(Object array) {
        if (!Texts.isTextArray(array)) {
            return false;
        }
        String text = Texts.beginning(array, MAX_ELEMENTS + SECRET_OVERHANG);
        if (isInsideSecret) {
            Secrets.learn(text);
        }
        return isInsideSecret || Secrets.verdict(text) == Secrets.SECRET;
    }

    private static long primitiveArray(long at, Object array, Shape shape, boolean hasElements) {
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
        if (hasElements && kept < length && Credit.spend(length)) {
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
        return shape.operands.length * (1 + Wire.MAX_NUMBER_BYTES);
    }

    private static long shallow(long at, Shape shape) {
        return Wire.number(Wire.tag(at, Wire.SHALLOW), shape.tag);
    }
}
