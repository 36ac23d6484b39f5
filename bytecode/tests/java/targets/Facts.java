import java.util.function.IntUnaryOperator;

/** Has a little of everything that a policy may ask about. */
public class Facts {
    class Inner {}

    int größe𝒳(long wide, String text) {
        int local = text.length();
        if (local > wide) return 1;
        return 2;
    }

    private static int referenced(int value) { return value; }

    private static long referenced(long value) { return value; }

    IntUnaryOperator reference() { return Facts::referenced; }

    native void withoutCode();
}
