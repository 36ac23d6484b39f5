package shop;

public final class Storefront {
    public void purchase(Cart cart, String id) {
        int inCart = cart.quantityOf(id);
        cart.put(id, inCart + 1);
    }
}
