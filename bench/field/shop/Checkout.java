package shop;

import java.sql.SQLException;
import java.util.List;

final class Checkout {
    public record Line(int product, int units) {}

    public record Basket(String customer, List<Line> lines) {}

    private final Catalog catalog;
    private final Orders orders;
    private final Pricing pricing;

    Checkout(Catalog catalog, Orders orders, Pricing pricing) {
        this.catalog = catalog;
        this.orders = orders;
        this.pricing = pricing;
    }

    Orders.Order place(Basket basket) throws SQLException {
        long cents = 0;
        int grams = 0;
        for (Line line : basket.lines()) {
            Catalog.Product product = catalog.find(line.product());
            cents += pricing.line(product, line.units());
            grams += product.grams() * line.units();
        }
        return orders.save(basket.customer(), cents + pricing.shipping(grams));
    }

    long refund(int product) throws SQLException {
        return -catalog.find(product).cents();
    }
}
