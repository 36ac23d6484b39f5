package shop;

import java.util.Map;
import java.util.TreeMap;

public final class Cart {
    private final Catalog catalog = new Catalog();
    private final Map<String, Integer> quantities = new TreeMap<>();

    public int quantityOf(String id) {
        return quantities.getOrDefault(id, 0);
    }

    public void put(String id, int quantity) {
        quantities.put(id, quantity);
    }

    public int subtotal() {
        int cents = 0;
        for (Map.Entry<String, Integer> item : quantities.entrySet()) {
            // The fault: a new catalog for every item. The sum is right, and it is slow under load.
            cents += new Catalog().find(item.getKey()).getCents() * item.getValue();
        }
        return cents;
    }
}
