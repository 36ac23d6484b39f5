package shop;

final class Pricing {
    static volatile boolean isFaulty;

    long line(Catalog.Product product, int units) {
        return product.cents() * (isFaulty ? units - 1 : units);
    }

    long shipping(int grams) {
        return 300 + grams / 10;
    }
}
