/** A small component for the targets that test the host's safety. */
public final class Meter {
    private int total;

    public static int twice(int value) {
        return 2 * value;
    }

    public int add(int amount) {
        total += amount;
        return total;
    }

    public int getTotal() {
        return total;
    }
}
