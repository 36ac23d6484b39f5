package shop;

import java.util.Random;

/** A day of customers. Like many a test, it checks only that nothing throws, so both versions pass. */
public final class Shop {
    private static final String[] WISHES = {"angelfish", "bulldog", "canary", "finch", "iguana", "poodle"};

    private Shop() {}

    public static void main(String[] arguments) {
        Random random = new Random(7);
        Storefront storefront = new Storefront();
        for (int customer = 0; customer < 60; customer++) {
            Cart cart = new Cart();
            for (int wish = random.nextInt(3); wish >= 0; wish--) {
                storefront.purchase(cart, WISHES[random.nextInt(WISHES.length)]);
            }
            cart.subtotal();
            new Settings().currency();
            new Catalog().describe(WISHES[customer % WISHES.length]);
        }
        System.out.println("60 customers served");
    }
}
