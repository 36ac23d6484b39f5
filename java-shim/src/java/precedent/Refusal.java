package java.precedent;

/** Ends an evaluation. There is one object for each reason, and the agent has the words for their numbers. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final Refusal[] BY_NUMBER = new Refusal[16];

    static {
        for (int i = 0; i < BY_NUMBER.length; i++) {
            BY_NUMBER[i] = new Refusal(i);
        }
    }

    static final Refusal WRITES = numbered(1);
    static final Refusal THROWS = numbered(2);
    static final Refusal TOO_LONG = numbered(3);
    static final Refusal TOO_DEEP = numbered(4);
    static final Refusal TOO_LARGE = numbered(5);
    static final Refusal OVER_BUDGET = numbered(6);
    static final Refusal UNREPEATABLE = numbered(7);
    static final Refusal UNSUPPORTED = numbered(8);
    static final Refusal NO_ROOM = numbered(9);

    final int number;

    private Refusal(int number) {
        super(null, null, false, false);
        this.number = number;
    }

    static Refusal numbered(int number) {
        return BY_NUMBER[number];
    }
}
