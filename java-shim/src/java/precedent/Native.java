package java.precedent;

/** The agent's side of the shim. None of it is on the path of an ordinary event. */
final class Native {
    // Names for constant().
    static final int PLANS = 0;
    static final int BUFFER = 1;
    static final int SLOT_BYTES = 2;
    static final int SLOTS = 3;
    static final int SAMPLER = 4;
    static final int BYTE_ARRAY_BASE = 5;

    /** From lease(), in the shallow profile. */
    static final long NO_ROOM = -1;

    private Native() {}

    static native long constant(int name);

    /** For an instance field. -1 for the {@code coder} that the strings of JDK 8 lack. */
    static native long fieldOffset(Class<?> type, String name);

    /** The words of the class's {@link Shape}, or null if they cannot be had just now. */
    static native long[] describe(Class<?> type);

    /**
     * Hands in the thread's slot and returns the address of an empty one, marked as being written. If none is free, it
     * waits for the analysis or returns {@link #NO_ROOM}. It returns 0 if the agent has stopped.
     */
    static native long lease(long thread, String threadName, int inheritedScenario);

    /** Ends a call whose exit found no room, and counts it as skipped. Returns false if the agent has stopped. */
    static native boolean loseExit(long thread);

    /** A test framework has come to a hook. Returns the scenario that the thread is now in, or -1 for no change. */
    static native int hook(Object subject, int number, long thread);

    /** One of the verdicts of {@link Secrets}. */
    static native int verdict(String text);

    /** Returns whether that is news. The agent then also wipes it from the events that it has not yet taken. */
    static native boolean learnSecret(String text, long thread);

    /**
     * Really calls an inspector that the user named. Returns its result; or {@code bits}, with a primitive result in
     * it; or {@code failed}, if it threw.
     */
    static native Object call(Object receiver, int inspector, long[] bits, Object failed);

    /** Lets another thread have the processor, while a virtual thread keeps its carrier. */
    static native void pause(int earlierTries);

    /** Makes the agent give up, since an event was lost. */
    static native void outOfMemory();
}
