/** A border for any value to cross. */
public final class Sink {
    private Sink() {}

    public static void take(String label, Object value) {}
}
