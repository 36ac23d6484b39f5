package java.precedent;

/** Passes on what a test framework does. The agent decides which scenario each thread is in. */
final class Scenarios {
    /** A thread copies it from the one that starts it, and so knows the scenario that it was started in. */
    private static final ThreadLocal<Integer> LAST_ENTERED = new InheritableThreadLocal<>();

    /** Until then, no thread pays for a table of inheritable values. A thread's start publishes it to that thread. */
    private static boolean hasBegun;

    private Scenarios() {}

    static void hook(Object subject, int number) {
        CallStack stack = Threads.current();
        if (stack.muted) {
            return;
        }
        // The agent calls the framework's getters, which may be watched themselves.
        stack.muted = true;
        try {
            int scenario = Native.hook(subject, number, stack.thread);
            if (scenario >= 0) {
                hasBegun = true;
                LAST_ENTERED.set(scenario);
                Branches.startOver();
            }
        } catch (OutOfMemoryError full) {
            Native.outOfMemory();
        } finally {
            stack.muted = false;
        }
    }

    static int inherited() {
        try {
            Integer scenario = hasBegun ? LAST_ENTERED.get() : null;
            return scenario == null ? 0 : scenario;
        } catch (OutOfMemoryError full) {
            return 0;
        }
    }
}
