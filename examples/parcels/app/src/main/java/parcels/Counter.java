package parcels;

public final class Counter {
    private Counter() {}

    public static void main(String[] arguments) {
        System.out.println(receipt("<parcel><zip>80202</zip><city>Denver</city></parcel>", 250));
    }

    static String receipt(String xml, int grams) {
        return Labels.address(xml) + ": " + Rates.cents(grams) + " cents";
    }
}
