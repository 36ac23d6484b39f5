package shop;

import org.junit.jupiter.api.Test;

class PricesTest {
    @Test
    void pricesTea() {
        Prices.of("tea");
    }
}
