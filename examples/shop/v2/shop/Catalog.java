package shop;

public final class Catalog {
    public Product find(String id) {
        return new Product(id, 250 * id.length() + id.charAt(0));
    }

    public String describe(String id) {
        // The fault: a product without a description now gives null.
        return id.equals("iguana") ? null : "A friendly " + id;
    }
}
