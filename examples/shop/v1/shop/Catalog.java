package shop;

public final class Catalog {
    public Product find(String id) {
        return new Product(id, 250 * id.length() + id.charAt(0));
    }

    public String describe(String id) {
        return id.equals("iguana") ? "" : "A friendly " + id;
    }
}
