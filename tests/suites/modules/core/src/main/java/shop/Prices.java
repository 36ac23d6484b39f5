package shop;

public final class Prices {
    private Prices() {}

    public static int of(String product) {
        return 100 * product.length();
    }
}
