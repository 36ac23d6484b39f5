package shop;

public final class Product {
    private final String id;
    private final int cents;

    Product(String id, int cents) {
        this.id = id;
        this.cents = cents;
    }

    public String getId() {
        return id;
    }

    public int getCents() {
        return cents;
    }
}
