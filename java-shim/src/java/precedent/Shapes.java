package java.precedent;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/** The shape of each class met so far, in an open-addressed table that is read without a lock. */
final class Shapes {
    private static final Lock LOCK = new Lock();
    private static volatile Shape[] table = new Shape[1024];
    private static int count;

    private Shapes() {}

    @ForceInline
    static Shape of(Object value) {
        Class<?> type = value.getClass();
        Shape[] shapes = table;
        Shape first = shapes[System.identityHashCode(type) & (shapes.length - 1)];
        return first != null && first.get() == type ? first : search(type);
    }

    @DontInline
    private static Shape search(Class<?> type) {
        Shape[] shapes = table;
        int mask = shapes.length - 1;
        Shape shape;
        for (int i = System.identityHashCode(type); (shape = shapes[i & mask]) != null; i++) {
            if (shape.get() == type) {
                return shape;
            }
        }
        // Two threads may both describe a class. Either answer is right, and no lock is held across the JVM's work.
        try {
            shape = new Shape(type, Native.describe(type));
            add(shape);
            return shape;
        } catch (OutOfMemoryError full) {
            Threads.current().stopForFullHeap();
            throw full;
        }
    }

    private static void add(Shape shape) {
        long thread = Threads.id();
        try {
            LOCK.acquire(thread);
            Shape[] shapes = 2 * count >= table.length ? withoutUnloaded(table) : table;
            place(shapes, shape);
            count++;
            table = shapes;
        } finally {
            if (LOCK.holder == thread) {
                LOCK.holder = 0;
            }
        }
    }

    private static Shape[] withoutUnloaded(Shape[] shapes) {
        int live = 0;
        for (Shape shape : shapes) {
            live += shape != null && shape.get() != null ? 1 : 0;
        }
        Shape[] rebuilt = new Shape[4 * live > shapes.length ? 2 * shapes.length : shapes.length];
        for (Shape shape : shapes) {
            if (shape != null && shape.get() != null) {
                place(rebuilt, shape);
            }
        }
        table = rebuilt;
        count = live;
        return rebuilt;
    }

    private static void place(Shape[] shapes, Shape shape) {
        int i = shape.classHash;
        while (shapes[i & (shapes.length - 1)] != null) {
            i++;
        }
        shapes[i & (shapes.length - 1)] = shape;
    }
}
