/** Passes one object through calls that change it or leave it alone, some of them too long for one chunk. */
public final class Tallies {
    private Tallies() {}

    public static void main(String[] arguments) {
        Tally tally = new Tally();
        for (int i = 0; i < 1000; i++) {
            if (arguments[0].equals("read")) {
                Relay.read(tally);
            } else {
                Counter.nest(tally, i % 201 == 0 ? 100 : i % 3, i % 2 == 0);
            }
        }
    }

    public static final class Tally {
        public final String title = "a title that takes more room than all the rest of a call does";
        public int count;
    }

    static final class Relay {
        static int read(Tally tally) {
            return tally.count;
        }

        static void pass(Tally tally, int depth, boolean changes) {
            Counter.nest(tally, depth, changes);
        }
    }

    static final class Counter {
        static int nest(Tally tally, int depth, boolean changes) {
            if (depth > 0) {
                Relay.pass(tally, depth - 1, changes && depth % 7 != 0);
            }
            if (changes) {
                tally.count ^= 1;
            }
            for (int i = 0; depth == 20 && i < 2000; i++) {
                Relay.read(tally);
            }
            return tally.count;
        }
    }
}
