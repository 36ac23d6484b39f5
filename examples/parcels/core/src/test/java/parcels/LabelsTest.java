package parcels;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class LabelsTest {
    @Test
    void namesTheCity() {
        assertTrue(Labels.address("<parcel><zip>02134</zip><city>Boston</city></parcel>").endsWith("Boston"));
    }
}
