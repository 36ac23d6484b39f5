package shop;

import org.junit.jupiter.api.Test;

class CartTest {
    @Test
    void sums() {
        Cart.total("coffee", 2);
    }
}
