/** In {@code crowded}, the argument has so many values that the receiver's deepest one is past the model's limit. */
public final class Wide {
    private Wide() {}

    public static void main(String[] arguments) {
        for (int i = 0; i < 50; i++) {
            Box box = new Box();
            box.first(i);
            box.second(i);
            box.inner.inner.count = i;
            box.crowded(new Tree(2));
        }
    }

    static final class Box {
        final Inner inner = new Inner(new Inner(null));

        void first(int round) {}

        void second(int round) {}

        void crowded(Tree tree) {}
    }

    static final class Inner {
        final Inner inner;
        int count = 500;

        Inner(Inner inner) {
            this.inner = inner;
        }
    }

    static final class Tree {
        final Tree a, b, c, d, e, f, g, h, i, j;

        Tree(int height) {
            a = b = c = d = e = f = g = h = i = j = height == 0 ? null : new Tree(height - 1);
        }
    }
}
