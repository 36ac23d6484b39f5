/** Objects whose state needs a word from the user. */
public final class PlugIns {
    private PlugIns() {}

    public static void main(String[] arguments) {
        Sink.take("meter", new FineMeter());
    }

    static class Meter {
        private final long ticks = "seven!!".length();
        private final String noise = new String("noise");

        public String getNoise() {
            return noise;
        }

        public String describe() {
            return String.format("%d ticks", Scale.apply(ticks));
        }

        private double half() {
            return ticks / 2.0;
        }

        public int broken() {
            throw new IllegalStateException();
        }
    }

    static final class FineMeter extends Meter {}

    static final class Scale {
        static long apply(long ticks) {
            return 2 * ticks;
        }
    }
}
