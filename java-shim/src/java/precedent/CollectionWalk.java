package java.precedent;

import static java.precedent.Memory.UNSAFE;

/**
 * Writes a JDK collection by following its fields. An iterator might take a lock, reorder the collection or run
 * application code. Another thread may change the collection meanwhile, so every walk is bounded by a count.
 */
final class CollectionWalk {
    // Kinds, with their operands, which are offsets. -1 stands for a field that the collection does not have.
    /** The collection that it wraps or is a view of. */
    private static final int WRAPPER = 9;
    /** Its size, its array, and the index of its first element. */
    private static final int SLICE = 10;
    /** No size, then each element, or each key and value. */
    private static final int FIELDS = 11;
    /** Its size, its first node, and a node's key, value and successor. */
    private static final int CHAIN = 12;
    /** As a chain, with an array of first nodes. */
    private static final int TABLE = 13;
    /** Its size, its root, and a node's key, value, left child, right child and parent. */
    private static final int TREE = 14;
    /** None. The evaluator gives its contents. */
    private static final int EVALUATED = 15;

    private static final int MAX_WRAPPERS = 8;
    /** A red-black tree of 2^31 nodes is no taller. */
    private static final int MAX_TREE_HEIGHT = 64;
    private static final int TRAILER_BYTES = 3 * Wire.MAX_NUMBER_BYTES;
    private static final int UNKNOWN = -1;

    private final Flattener flattener;
    private final int nesting;

    private long at;
    private int depth;
    private boolean isMap;
    private boolean isValues;
    private boolean isOrdered;
    private boolean isHashing;
    private boolean isTorn;
    private boolean followsFlag;
    /** 2 where keys and values alternate. */
    private int step;

    private int size;
    private int toWrite;
    private int visited;
    private long hash;

    CollectionWalk(Flattener flattener, int nesting) {
        this.flattener = flattener;
        this.nesting = nesting;
    }

    static long mix(long value) {
        long product = (value + 1) * 0x9e3779b97f4a7c15L;
        return product ^ product >>> 29;
    }

    /** Returns 0 if the collection cannot be read. At depth 0 only its size is written. */
    long write(long start, Object collection, Shape outer, int elementDepth) {
        Shape shape = outer;
        isValues = false;
        for (int i = 0; shape.kind == WRAPPER; i++) {
            isValues |= shape.is(Shape.VALUES);
            collection = UNSAFE.getReference(collection, shape.operands[0]);
            if (collection == null || i == MAX_WRAPPERS) {
                return 0;
            }
            shape = Shapes.of(collection);
        }
        isOrdered = shape.is(Shape.ORDERED) && !flattener.isUnordered;
        flattener.isUnordered = false;
        step = shape.is(Shape.MAP) ? 2 : 1;
        if (shape.kind == EVALUATED || shape.kind < Shape.ARRAY) {
            // A wrapper around an application's collection ends here too.
            step = collection instanceof java.util.Map ? 2 : 1;
            collection = flattener.evaluator().contents(collection);
            if (collection == null) {
                return 0;
            }
            isOrdered |= shape.kind != EVALUATED && outer.is(Shape.ORDERED);
            shape = Shapes.of(collection);
        }
        at = Wire.number(start, outer.tag);
        depth = elementDepth;
        isMap = outer.is(Shape.MAP);
        size = sizeOf(collection, shape);
        boolean isLarge = size > Flattener.MAX_ELEMENTS;
        toWrite = depth == 0 || (isLarge && !isOrdered) ? 0 : Flattener.MAX_ELEMENTS;
        isHashing = depth > 0 && (size == UNKNOWN || (isLarge && Credit.spend(size)));
        isTorn = false;
        followsFlag = false;
        visited = 0;
        hash = 0;
        flattener.limit -= TRAILER_BYTES;
        if (size != 0 && (toWrite > 0 || isHashing || size == UNKNOWN)) {
            walk(collection, shape);
        }
        flattener.limit += TRAILER_BYTES;
        if (isTorn) {
            return 0;
        }
        size = size == UNKNOWN ? visited : size;
        boolean hasHash = isHashing && visited == size && size > Flattener.MAX_ELEMENTS;
        return Wire.collectionTrailer(Wire.number(at, Wire.END), size, isOrdered, hasHash ? hash : 0);
    }

    private int sizeOf(Object collection, Shape shape) {
        if (shape.kind == Shape.ARRAY) {
            return ((Object[]) collection).length / step;
        } else if (shape.operands[0] >= 0) {
            return Math.max(0, UNSAFE.getInt(collection, shape.operands[0]));
        } else if (shape.kind == SLICE && !shape.is(Shape.SPARSE)) {
            Object[] array = (Object[]) UNSAFE.getReference(collection, shape.operands[1]);
            return array == null ? 0 : array.length / step;
        }
        return UNKNOWN;
    }

    private void walk(Object collection, Shape shape) {
        if (shape.kind == Shape.ARRAY) {
            slice((Object[]) collection, 0, shape);
        } else if (shape.kind == FIELDS) {
            fields(collection, shape);
        } else {
            Object inner = UNSAFE.getReference(collection, shape.operands[1]);
            if (inner == null) {
                return;
            } else if (shape.kind == SLICE) {
                slice((Object[]) inner, shape.operands[2] < 0 ? 0 : UNSAFE.getInt(collection, shape.operands[2]), shape);
            } else if (shape.kind == CHAIN) {
                chain(inner, shape);
            } else if (shape.kind == TABLE) {
                table((Object[]) inner, shape);
            } else if (shape.kind == TREE) {
                tree(inner, shape.operands);
            }
        }
    }

    /** It wraps around, as a ring buffer does. A map's keys and values alternate. */
    private void slice(Object[] array, int first, Shape shape) {
        boolean isSparse = shape.is(Shape.SPARSE);
        if (isSparse && !canScan(array)) {
            return;
        }
        for (int i = 0; i + step <= array.length; i += step) {
            int index = first + i < array.length ? first + i : first + i - array.length;
            Object key = array[index];
            if ((key != null || !isSparse) && !visit(key, array[index + step - 1])) {
                return;
            }
        }
    }

    private void fields(Object collection, Shape shape) {
        long[] offsets = shape.operands;
        for (int i = 1; i < offsets.length; i += step) {
            Object key = UNSAFE.getReference(collection, offsets[i]);
            // List.of and Set.of fill an unused second field with null or with a bare Object, by JDK.
            if (i == 1 || (key != null && key.getClass() != Object.class)) {
                visit(key, UNSAFE.getReference(collection, offsets[i + step - 1]));
            }
        }
    }

    private void table(Object[] table, Shape shape) {
        if (canScan(table)) {
            for (Object first : table) {
                if (first != null && !chain(first, shape)) {
                    return;
                }
            }
        }
    }

    private boolean chain(Object first, Shape shape) {
        long[] offsets = shape.operands;
        for (Object node = first; node != null; node = UNSAFE.getReference(node, offsets[4])) {
            Object key = UNSAFE.getReference(node, offsets[2]);
            if (key == null && shape.is(Shape.SPARSE)) {
                // In a table, such a node stands for a tree or for entries that have moved. In a chain it is a gap.
                isTorn = shape.kind == TABLE || !Credit.spend(1);
                if (isTorn) {
                    return false;
                }
            } else if (!visit(key, offsets[3] < 0 ? null : UNSAFE.getReference(node, offsets[3]))) {
                return false;
            }
        }
        return true;
    }

    private void tree(Object root, long[] offsets) {
        Object node = leftmost(root, offsets);
        while (node != null && visit(UNSAFE.getReference(node, offsets[2]), UNSAFE.getReference(node, offsets[3]))) {
            Object right = UNSAFE.getReference(node, offsets[5]);
            node = right != null ? leftmost(right, offsets) : nextAncestor(node, offsets);
        }
    }

    private static Object leftmost(Object node, long[] offsets) {
        Object left;
        for (int i = 0; i < MAX_TREE_HEIGHT && (left = UNSAFE.getReference(node, offsets[4])) != null; i++) {
            node = left;
        }
        return node;
    }

    private static Object nextAncestor(Object node, long[] offsets) {
        for (int i = 0; i < MAX_TREE_HEIGHT; i++) {
            Object parent = UNSAFE.getReference(node, offsets[6]);
            if (parent == null || UNSAFE.getReference(parent, offsets[5]) != node) {
                return parent;
            }
            node = parent;
        }
        return null;
    }

    /** A table that was once large stays large, however few its entries. */
    private boolean canScan(Object[] places) {
        isTorn = places.length > 8 * Flattener.MAX_ELEMENTS && !Credit.spend(places.length / 8);
        return !isTorn;
    }

    /** Returns whether to go on. */
    private boolean visit(Object key, Object value) {
        Object element = isValues ? value : key;
        if (visited < toWrite && at <= flattener.limit) {
            boolean hasSecretKey = (isMap || isValues) && key instanceof String && Secrets.verdict((String) key) >= Secrets.NAME;
            flattener.lastVerdict = Secrets.CLEAN;
            write(element, followsFlag || (isValues && hasSecretKey), isOrdered && !isMap);
            followsFlag = !isMap && flattener.lastVerdict == Secrets.FLAG;
            if (isMap) {
                write(value, hasSecretKey, true);
            }
        } else {
            toWrite = 0;
        }
        if (isHashing) {
            long entry = isMap ? mix(leafHash(key)) + leafHash(value) : leafHash(element);
            hash = isOrdered ? mix(hash + entry) : hash + mix(entry);
        }
        visited++;
        if (size != UNKNOWN) {
            return visited < size && (visited < toWrite || isHashing);
        }
        isTorn = visited > Flattener.MAX_ELEMENTS && !Credit.spend(1);
        return !isTorn;
    }

    /** An element has a place of its own if it has an index or a key that is the same in every run. */
    private void write(Object element, boolean isSecret, boolean hasPlace) {
        if (isSecret) {
            at = flattener.secret(at, element, nesting);
        } else if (hasPlace && nesting == 1) {
            at = flattener.held(at, element, depth, true);
        } else {
            at = flattener.value(at, element, depth, nesting, true);
        }
    }

    /** Only strings, boxes and enums have a hash that is the same in every run. */
    private long leafHash(Object leaf) {
        if (leaf == null || leaf instanceof String) {
            return leaf == null ? 0 : leaf.hashCode();
        }
        Shape shape = Shapes.of(leaf);
        if (shape.kind == Shape.BOX) {
            return Memory.primitive(leaf, Shape.offset(shape.operands[0]), Shape.type(shape.operands[0]));
        }
        isHashing &= shape.kind == Shape.ENUM;
        return isHashing ? leafHash(((Enum<?>) leaf).name()) : 0;
    }
}
