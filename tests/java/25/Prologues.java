import java.lang.invoke.MethodHandles;

/** Code before {@code super()}, and a hidden class. */
public final class Prologues {
    private Prologues() {}

    static class Base {
        Base(int size) {}
    }

    static final class Checked extends Base {
        public final int size;

        Checked(int size) {
            if (size < 0) {
                throw new IllegalArgumentException("negative");
            }
            for (int i = 0; i < size; i++) {
                new Base(i);
            }
            this.size = size;
            super(Meter.twice(size));
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            Class<?> hidden = MethodHandles.lookup().defineHiddenClass(Loaders.bytesOf("Meter"), true).lookupClass();
            Sink.take("hidden", hidden.getConstructor().newInstance());
            return;
        }
        System.out.println(new Checked(1).size);
        try {
            new Checked(-1);
        } catch (IllegalArgumentException refused) {
            System.out.println(refused.getStackTrace()[0]);
        }
    }
}
