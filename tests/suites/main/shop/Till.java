package shop;

/** Each test passes labels to {@link #note}, which show in which scenario its calls landed. */
public final class Till {
    private Till() {}

    public static int note(String label) {
        return label.length();
    }

    public static void failing() {}

    public static void skipping() {}
}
