package java.precedent;

/**
 * For a thread in the middle of an event. At a busy monitor, a virtual thread would leave its carrier and keep its
 * slot, and once every carrier waits for a slot, none is left to run it.
 *
 * <p>It is released by a plain store to {@link #holder}, since a call may overflow the stack.
 */
final class Lock {
    private static final long HOLDER = Native.fieldOffset(Lock.class, "holder");

    /** A thread's id, or 0. */
    volatile long holder;

    void acquire(long thread) {
        for (int tries = 0; holder != 0 || !Memory.UNSAFE.compareAndSetLong(this, HOLDER, 0, thread); tries++) {
            Native.pause(tries);
        }
    }
}
