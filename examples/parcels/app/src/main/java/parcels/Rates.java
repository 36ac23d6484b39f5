package parcels;

final class Rates {
    private Rates() {}

    static int cents(int grams) {
        return 450 + 2 * grams;
    }
}
