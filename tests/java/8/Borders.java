import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Calls into the classes named {@code Lib...}, and out of them. The argument chooses which. */
public final class Borders {
    private Borders() {}

    public static void main(String[] arguments) {
        if (arguments[0].equals("calls")) {
            calls();
        } else {
            constructors();
        }
    }

    private static void calls() {
        LibList list = new LibList();
        System.out.println(list.apply(number -> number + list.getSize(), 20)); // The first call site.
        System.out.println(list.equals(list) + " " + list.toString());
        List<LibList> lists = Arrays.asList(list);
        System.out.println(lists);
        try {
            list.fail();
        } catch (IllegalStateException expected) {
            System.out.println(expected.getStackTrace()[0]);
        }
        System.out.println(LibList.doubler().applyAsInt(4));
        System.out.println(LibList.mix(true, (byte) -1, 'x', (short) -2, Long.MIN_VALUE, 1.5f, Double.NaN));
    }

    private static void constructors() {
        for (int kind = 0; kind < 4; kind++) {
            try {
                System.out.println(construct(kind) != null);
            } catch (IllegalArgumentException expected) {
                System.out.println(expected.getMessage());
            }
        }
        try {
            System.out.println(new LibSized(-1));
        } catch (IllegalArgumentException expected) {
            System.out.println(new LibList().getSize());
        }
    }

    private static Object construct(int kind) {
        return kind == 0 ? new LibChild(1) : kind == 1 ? new LibChild(-1) : new LibChild(kind == 2 ? "-1" : "x");
    }

    public static final class LibList {
        private static final int START = LibHelper.same(2);
        private final int size = START;

        public static IntUnaryOperator doubler() {
            return number -> 2 * number;
        }

        public static double mix(boolean z, byte b, char c, short s, long j, float f, double d) {
            return f * 2.0;
        }

        public int getSize() {
            return size;
        }

        public int apply(IntUnaryOperator operator, int number) {
            return operator.applyAsInt(LibHelper.same(number)) + getSize();
        }

        public void fail() {
            throw new IllegalStateException("closed", new ArithmeticException());
        }

        @Override
        public boolean equals(Object other) {
            return other == this;
        }

        @Override
        public int hashCode() {
            return size;
        }

        @Override
        public String toString() {
            return "list";
        }
    }

    static final class LibHelper {
        static int same(int number) {
            return number;
        }
    }

    public static class LibParent {
        public final int count;

        LibParent(int count) {
            if (count < 0) {
                throw new IllegalArgumentException("negative");
            }
            this.count = count;
        }
    }

    public static final class LibChild extends LibParent {
        LibChild(int count) {
            super(count);
        }

        LibChild(String count) {
            this(Integer.parseInt(count));
        }
    }

    static final class LibSized extends ArrayList<String> {
        private static final long serialVersionUID = 1;

        LibSized(int capacity) {
            super(capacity);
        }
    }
}
