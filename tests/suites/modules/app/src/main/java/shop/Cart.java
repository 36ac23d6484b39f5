package shop;

public final class Cart {
    private Cart() {}

    public static int total(String product, int units) {
        return units * Prices.of(product);
    }
}
