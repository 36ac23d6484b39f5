package java.precedent;

import static java.precedent.Memory.UNSAFE;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Writes one thread's events into a slot leased from the agent's buffer.
 *
 * <p>The slot's first word says who holds it and where its whole events end. The agent takes a slot back whenever it
 * likes, except while the word's lowest bit is set. So a thread sets that bit, writes an event, and publishes it with
 * the store that clears the bit.
 */
class EventWriter {
    private static final long WRITING = 1;
    private static final long END_MASK = (1L << 24) - 4;
    private static final long LAST_START = Native.constant(Native.SLOT_BYTES) - Flattener.MAX_EVENT_BYTES;
    /** The offset of the word that the agent sets when the slot's scenario may no longer be the thread's. */
    private static final long IS_OUTDATED = 24;

    private static final int MAX_UNWRITTEN_EXITS = 1024;

    final long thread;

    /** The thread records nothing: it is inside the shim, or the agent has stopped. */
    boolean muted;

    /** Calls that ended when there was too little stack to say so. */
    int unwrittenExits;

    private long slot;
    private long state;
    /** Only a thread that is writing needs one, so it comes with the slot. */
    private Flattener flattener;

    EventWriter(long thread) {
        this.thread = thread;
    }

    /** Returns whether it was written, as the other methods do that return anything. */
    @ForceInline
    final boolean writeEntry(
            int method, long plan, int site, long[] primitives, int count, Object[] references, int from, int to) {
        long at = begin();
        if (at == 0) {
            return false;
        }
        try {
            at = Wire.number(at, (long) method << 2 | Wire.ENTERED);
            at = Wire.number(at, site);
            if (Plan.hasValues(plan)) {
                for (int i = 0; i < count; i++) {
                    at = Wire.signed(at, Plan.isSecretPrimitive(plan, i) ? 0 : primitives[i]);
                }
                if (from < to) {
                    muted = true;
                    at = flattener.entry(at, plan, references, from, to);
                }
            }
            advance(at);
            return true;
        } finally {
            muted = false;
            UNSAFE.putLongRelease(null, slot, state);
        }
    }

    @ForceInline
    final boolean writeExit(
            int header, int reads, long plan, int resultKind, long primitive, Object result,
            Object[] references, int from, int to) {
        long at = begin();
        if (at == 0) {
            return false;
        }
        try {
            at = Wire.number(at, header | reads);
            boolean hasValues = Plan.hasValues(plan);
            if (hasValues && resultKind == Wire.PRIMITIVE_RESULT) {
                at = Wire.signed(at, Plan.isSecretResult(plan) ? 0 : primitive);
            }
            // Even without values, an exception's class is recorded.
            boolean hasResult = resultKind == Wire.REFERENCE_RESULT && (hasValues || header == Wire.THREW);
            int end = hasValues && header != Wire.ABANDONED ? to : from;
            if (hasResult || from < end) {
                muted = true;
                at = flattener.exit(at, plan, header, hasResult, result, references, from, end);
            }
            advance(at);
            return true;
        } finally {
            muted = false;
            UNSAFE.putLongRelease(null, slot, state);
        }
    }

    final void writeSetting(long hash) {
        long at = muted ? 0 : begin();
        if (at == 0) {
            return;
        }
        try {
            advance(Wire.number(Wire.tag(at, Wire.CONFIGURED), hash));
        } finally {
            UNSAFE.putLongRelease(null, slot, state);
        }
    }

    final boolean writeStep(int site, long previous, long outcomes) {
        long at = muted ? 0 : begin();
        if (at == 0) {
            return false;
        }
        try {
            advance(Wire.number(Wire.number(Wire.number(Wire.tag(at, Wire.STEPPED), site), previous), outcomes));
            return true;
        } finally {
            UNSAFE.putLongRelease(null, slot, state);
        }
    }

    /** Switches the agent off from the middle of an event. Each further try would cost the host a full collection. */
    final void stopForFullHeap() {
        // Sends the next event to beginAnew(), which finds that the agent has stopped.
        unwrittenExits++;
        Native.outOfMemory();
    }

    @ForceInline
    private void advance(long at) {
        state = state & ~END_MASK | (at - slot) << 2;
    }

    /** Returns the address at which to write, or 0 if there is no room or the agent has stopped. */
    @ForceInline
    private long begin() {
        long end = (state & END_MASK) >>> 2;
        boolean isReady = slot != 0 && end <= LAST_START && unwrittenExits == 0 && UNSAFE.getLong(slot + IS_OUTDATED) == 0;
        return isReady && UNSAFE.compareAndSetLong(null, slot, state, state | WRITING) ? slot + end : beginAnew();
    }

    @DontInline
    private long beginAnew() {
        while (!muted) {
            Credit.earn((state & END_MASK) >>> 2);
            long leased = Native.lease(thread, Thread.currentThread().getName(), Scenarios.inherited());
            if (leased == 0) {
                break;
            } else if (leased == Native.NO_ROOM) {
                slot = 0;
                state = 0;
                return 0;
            }
            slot = leased;
            state = UNSAFE.getLong(leased) & ~WRITING;
            try {
                flattener = Flattener.ofSlot(leased);
                long at = leased + ((state & END_MASK) >>> 2);
                int exits = Math.min(unwrittenExits, MAX_UNWRITTEN_EXITS);
                for (int i = 0; i < exits; i++) {
                    at = Wire.number(at, Wire.ABANDONED);
                }
                advance(at);
                // Published before they are struck off, since the stack may overflow in any later store.
                UNSAFE.putLongRelease(null, slot, state | WRITING);
                unwrittenExits -= exits;
                if (unwrittenExits == 0) {
                    return at;
                }
            } catch (OutOfMemoryError full) {
                muted = true;
                Native.outOfMemory();
            }
            UNSAFE.putLongRelease(null, slot, state);
        }
        muted = true;
        slot = 0;
        return 0;
    }
}
