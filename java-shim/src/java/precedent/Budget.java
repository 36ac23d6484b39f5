package java.precedent;

/** Counts an evaluator's steps, against a limit for each evaluation and for each event, and pays for them. */
final class Budget {
    /** In units of {@link Credit}. */
    static final int STEP_COST = 4;

    private static final int EVALUATION_STEPS = 200_000;
    private static final int EVENT_STEPS = 1_000_000;
    /** A short getter costs about as much as writing its value, and must not depend on what others have spent. */
    private static final int FREE_STEPS = 128;
    private static final int INSTALMENT = 128;

    /** The steps that are paid for and not yet taken. */
    private int left;

    private int granted;
    private int grantedInEvent;

    void beginEvent() {
        grantedInEvent = 0;
    }

    void beginEvaluation() {
        left = FREE_STEPS;
        granted = FREE_STEPS;
    }

    int taken() {
        return granted - left;
    }

    void take(int steps) {
        if (steps > left) {
            buy(steps - left + INSTALMENT);
        }
        left -= steps;
    }

    private void buy(int steps) {
        if (steps > EVALUATION_STEPS - granted) {
            throw Refusal.TOO_LONG;
        } else if (steps > EVENT_STEPS - grantedInEvent || !Credit.spend((long) steps * STEP_COST)) {
            throw Refusal.OVER_BUDGET;
        }
        granted += steps;
        grantedInEvent += steps;
        left += steps;
    }
}
