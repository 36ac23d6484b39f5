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
            cents += catalog.find(item.getKey()).getCents() * item.getValue();
        }
        return cents;
    }
}
