package parcels;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CounterTest {
    @Test
    void chargesByWeight() {
        assertEquals("80202 Denver: 650 cents", Counter.receipt("<parcel><zip>80202</zip><city>Denver</city></parcel>", 100));
    }
}
