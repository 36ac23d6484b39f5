/** Prints messages and stack traces, which the JVM works out from the bytecode. */
public class Messages {
    Messages next;
    int[] numbers;

    static String missing() { return null; }

    static int fail(int how, Messages chain, String text) {
        String local = text;
        switch (how) {
            case 0: return text.length();
            case 1: return local.indexOf("\ud800", how);
            case 2: return chain.next.numbers[0];
            case 3: return missing()
                    .length();
            default: throw new IllegalStateException(String.valueOf((int) "\udc00".charAt(0)));
        }
    }

    public static void main(String[] arguments) {
        for (int how = 0; how < 5; how++) {
            try {
                fail(how, new Messages(), null);
            } catch (RuntimeException expected) {
                expected.printStackTrace(System.out);
            }
        }
    }
}
