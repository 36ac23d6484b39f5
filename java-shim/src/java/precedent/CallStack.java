package java.precedent;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * One thread's open border calls.
 *
 * <p>A token tells a method's probes where they stand. For a call that crossed a border it is the depth with that
 * call counted. Otherwise it is minus twice the depth, less one for a constructor that a recorded one delegated to.
 */
final class CallStack extends EventWriter {
    // A frame's words.
    private static final int OUTER_COMPONENT = 0;
    private static final int OUTER_SITE = 1;
    private static final int METHOD = 2;
    private static final int FIRST_REFERENCE = 3;
    private static final int FLAGS = 4;
    /** Under sampling: how many more of its calls are recorded for its sake, or {@code SKIPPED}. */
    private static final int ALLOWANCE = 5;

    private static final int FRAME = 6;

    private static final int SKIPPED = -1;

    // The parts of a frame's flags.
    private static final int IS_DELEGATE = 1;
    /** Counts the static initialisers that are interrupting the call. */
    private static final int INITIALIZERS = (1 << Wire.READS_SHIFT) - 2;

    private static final int READS = -1 << Wire.READS_SHIFT;

    /** The next constructor to be entered is the {@code super()} or {@code this()} of a recorded one. */
    boolean delegating;

    /** 0 outside all components. */
    private int component;

    private int depth;
    /** The last marked site, plus one. */
    private int site;

    private int[] frames = new int[2 * FRAME];
    private boolean stagingDelegate;
    private long[] primitives = new long[4];
    private int primitiveCount;

    /** The open calls' receivers and arguments, kept to be flattened again at exit; then the staged ones. */
    private Object[] references = new Object[4];

    private int openReferences;
    private int referenceCount;

    CallStack(long thread) {
        super(thread);
    }

    static boolean isDelegate(int token) {
        return (token & 1) != 0;
    }

    @ForceInline
    int insideToken(boolean isDelegate) {
        return -(depth << 1 | (isDelegate ? 1 : 0));
    }

    @ForceInline
    int enter(int target, boolean isDelegate) {
        if (target == component || muted) {
            return insideToken(isDelegate && !muted);
        }
        stagingDelegate = isDelegate;
        primitiveCount = 0;
        referenceCount = openReferences;
        return depth + 1;
    }

    @ForceInline
    void stage(long primitive) {
        if (primitiveCount < primitives.length || grow()) {
            primitives[primitiveCount++] = primitive;
        }
    }

    @ForceInline
    void stage(Object reference) {
        if (referenceCount < references.length || grow()) {
            references[referenceCount++] = reference;
        }
    }

    /** A {@code StackOverflowError} here leaves nothing behind: to the application, the call never began. */
    @DontInline
    void push(int method) {
        int frame = depth * FRAME;
        if (muted || (frame == frames.length && !grow())) {
            return;
        }
        long plan = Plan.of(method);
        int target = Plan.component(plan);
        // A mark serves one call. A static initialiser only gets in before that call.
        int outerSite = Plan.isInitializer(plan) ? site : 0;
        int[] words = frames;
        if (Sampler.IS_ON) {
            words[frame + ALLOWANCE] = sample(method, plan, frame - FRAME);
        } else {
            writeStaged(method, plan);
        }
        words[frame + OUTER_COMPONENT] = component;
        words[frame + OUTER_SITE] = outerSite;
        words[frame + METHOD] = method;
        words[frame + FIRST_REFERENCE] = openReferences;
        words[frame + FLAGS] = stagingDelegate ? IS_DELEGATE : 0;
        component = target;
        site = 0;
        openReferences = referenceCount;
        depth++;
    }

    @ForceInline
    private boolean writeStaged(int method, long plan) {
        return writeEntry(method, plan, site, primitives, primitiveCount, references, openReferences, referenceCount);
    }

    /** Returns the call's allowance. */
    @ForceInline
    private int sample(int method, long plan, int enclosing) {
        boolean isDue = Sampler.isDue(method);
        boolean isFollowed = enclosing >= 0 && frames[enclosing + ALLOWANCE] > 0;
        if ((isDue || isFollowed) && writeSampled(method, plan)) {
            if (!isDue) {
                frames[enclosing + ALLOWANCE]--;
            }
            return isDue ? Sampler.FOLLOWED_CALLS : 0;
        }
        Sampler.noteSkipped(method, thread);
        if (enclosing >= 0 && frames[enclosing + ALLOWANCE] != SKIPPED) {
            frames[enclosing + ALLOWANCE] = 0;
            frames[enclosing + FLAGS] |= Wire.GAPS;
        }
        return SKIPPED;
    }

    /** Nothing may overflow the stack once the entry is written, since its frame would then not be pushed. */
    @DontInline
    private boolean writeSampled(int method, long plan) {
        long start = System.nanoTime();
        if (!writeStaged(method, plan)) {
            return false;
        }
        try {
            Sampler.noteRecorded(method);
            Sampler.noteTimeSince(start, thread);
        } catch (StackOverflowError overflow) {
            // Only the accounts suffer.
        }
        return true;
    }

    @ForceInline
    void mark(int token, int callSite) {
        int own = depthOf(token);
        if (depth > own) {
            abandonAbove(own);
        }
        site = callSite + 1;
    }

    @ForceInline
    void read(int source) {
        int flags = (depth - 1) * FRAME + FLAGS;
        if (depth > 0 && !muted && (frames[flags] & INITIALIZERS) == 0) {
            frames[flags] |= source << Wire.READS_SHIFT;
        }
    }

    /** The count stays in its bits even if an exit's probe never ran, and so left another call on top. */
    void countInitializers(int change) {
        if (depth > 0) {
            int flags = (depth - 1) * FRAME + FLAGS;
            frames[flags] = frames[flags] & ~INITIALIZERS | frames[flags] + 2 * change & INITIALIZERS;
        }
    }

    @ForceInline
    void constructed(Object receiver, int token) {
        delegating = false;
        if (token > 0 && token <= depth) {
            references[frames[(token - 1) * FRAME + FIRST_REFERENCE]] = receiver;
        }
    }

    @DontInline
    void returned(int token, int instruction, int resultKind, long primitive, Object reference) {
        if (depth > token) {
            abandonAbove(token);
        }
        if (depth == token) {
            pop(instruction << 2 | Wire.RETURNED, resultKind, primitive, reference);
        }
    }

    @DontInline
    void threw(int token, Throwable exception) {
        // The arguments of a call that overflowed the stack before it began.
        while (referenceCount > openReferences) {
            references[--referenceCount] = null;
        }
        int own = depthOf(token);
        abandonAbove(own);
        boolean endsInnermost = depth == own;
        while (endsInnermost && depth > 0) {
            endsInnermost = (frames[(depth - 1) * FRAME + FLAGS] & IS_DELEGATE) != 0;
            pop(Wire.THREW, Wire.REFERENCE_RESULT, 0, exception);
        }
    }

    private static int depthOf(int token) {
        return token > 0 ? token : -token >> 1;
    }

    /** Ends calls whose exit probe never ran: an unwatched {@code super()} threw, or the stack overflowed. */
    @DontInline
    private void abandonAbove(int own) {
        delegating = false;
        while (depth > own) {
            pop(Wire.ABANDONED, Wire.NO_RESULT, 0, null);
        }
    }

    @ForceInline
    private void pop(int header, int resultKind, long primitive, Object reference) {
        int[] words = frames;
        int frame = (depth - 1) * FRAME;
        int first = words[frame + FIRST_REFERENCE];
        if (!Sampler.IS_ON || words[frame + ALLOWANCE] != SKIPPED) {
            boolean isWritten = false;
            try {
                long start = Sampler.IS_ON ? System.nanoTime() : 0;
                long plan = Plan.of(words[frame + METHOD]);
                int reads = words[frame + FLAGS] & READS;
                isWritten = writeExit(header, reads, plan, resultKind, primitive, reference, references, first, openReferences);
                if (Sampler.IS_ON) {
                    isWritten = isWritten || Native.loseExit(thread);
                    Sampler.noteTimeSince(start, thread);
                }
            } catch (StackOverflowError overflow) {
                // The method's work is done, so the application must still get its outcome.
            }
            if (!isWritten) {
                unwrittenExits++;
            }
        }
        // A reference left here would keep an object, and perhaps its class loader, alive.
        for (int i = first; i < openReferences; i++) {
            references[i] = null;
        }
        openReferences = first;
        component = words[frame + OUTER_COMPONENT];
        site = words[frame + OUTER_SITE];
        depth--;
    }

    @DontInline
    private boolean grow() {
        try {
            if (primitiveCount == primitives.length) {
                primitives = Arrays.copyOf(primitives, 2 * primitives.length);
            }
            if (referenceCount == references.length) {
                references = Arrays.copyOf(references, 2 * references.length);
            }
            if (depth * FRAME == frames.length) {
                frames = Arrays.copyOf(frames, 2 * frames.length);
            }
            Threads.noteAllocation(8 * primitives.length + 8 * references.length + 4 * frames.length);
            return true;
        } catch (OutOfMemoryError full) {
            muted = true;
            Native.outOfMemory();
            return false;
        }
    }
}
