package java.precedent;

/**
 * Rations the work that grows with the application's data: hashing a huge collection, or evaluating a getter. Recorded
 * bytes earn credit, so a value that is passed again and again costs no more, in the long run, than a small one. Threads
 * race on the balance, which only makes it approximate.
 */
final class Credit {
    private static final long MAX_BALANCE = 1 << 28;
    private static final long PER_BYTE = 8;

    private static long balance = MAX_BALANCE;

    private Credit() {}

    static void earn(long bytes) {
        balance = Math.min(MAX_BALANCE, balance + PER_BYTE * bytes);
    }

    /** Whether so much may be spent. If so, it is. A unit is about a nanosecond: one element hashed. */
    static boolean spend(long units) {
        boolean isAffordable = units <= balance;
        if (isAffordable) {
            balance -= units;
        }
        return isAffordable;
    }
}
