package shop;

public final class Storefront {
    public void purchase(Cart cart, String id) {
        // The fault: it ignores what is in the cart, so two purchases leave one item.
        cart.put(id, 1);
    }
}
