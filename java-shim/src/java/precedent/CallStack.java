package java.precedent;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * One thread's open border calls.
 *
 * <p>A token tells a method's probes where they stand. For a recorded call it is the depth with that call counted.
 * Otherwise it is negated, and has the depth above two flags.
 */
final class CallStack extends EventWriter {
    /** A constructor that one with a frame delegated to. */
    private static final int DELEGATE_TOKEN = 1;
    /** The call crossed a border and has a frame, but sampling left it out. */
    private static final int SKIPPED_TOKEN = 2;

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

    /** Whether an exception that leaves the method ends a frame: its own, or that of the constructor that it serves. */
    @ForceInline
    static boolean endsAFrame(int token) {
        return token > 0 || (-token & (DELEGATE_TOKEN | SKIPPED_TOKEN)) != 0;
    }

    @ForceInline
    int insideToken(boolean isDelegate) {
        return -(depth << 2 | (isDelegate ? DELEGATE_TOKEN : 0));
    }

    @ForceInline
    int enter(int border, boolean isDelegate) {
        int target = Sampler.IS_ON ? Sampler.component(border) : border;
        if (target == component || muted) {
            return insideToken(isDelegate && !muted);
        } else if (Sampler.IS_ON && !Sampler.isDue(border) && enclosingAllowance() <= 0) {
            return skip(border, target, isDelegate);
        }
        stagingDelegate = isDelegate;
        primitiveCount = 0;
        referenceCount = openReferences;
        return depth + 1;
    }

    @ForceInline
    private int enclosingAllowance() {
        return depth == 0 ? SKIPPED : frames[(depth - 1) * FRAME + ALLOWANCE];
    }

    /** The frame only keeps track of the component. */
    private int skip(int method, int target, boolean isDelegate) {
        int frame = depth * FRAME;
        if (frame == frames.length && !grow()) {
            return insideToken(false);
        }
        noteSkipped(method);
        int[] words = frames;
        words[frame + OUTER_COMPONENT] = component;
        words[frame + OUTER_SITE] = 0;
        words[frame + FIRST_REFERENCE] = openReferences;
        words[frame + FLAGS] = isDelegate ? IS_DELEGATE : 0;
        words[frame + ALLOWANCE] = SKIPPED;
        component = target;
        site = 0;
        return -(++depth << 2 | SKIPPED_TOKEN);
    }

    @ForceInline
    private void noteSkipped(int method) {
        Sampler.noteSkipped(method, thread);
        if (enclosingAllowance() != SKIPPED) {
            frames[(depth - 1) * FRAME + ALLOWANCE] = 0;
            frames[(depth - 1) * FRAME + FLAGS] |= Wire.GAPS;
        }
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
            words[frame + ALLOWANCE] = sample(method, plan);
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
    private int sample(int method, long plan) {
        boolean isDue = Sampler.isDue(method);
        boolean isFollowed = !isDue && enclosingAllowance() > 0;
        if (!writeSampled(method, plan)) {
            noteSkipped(method);
            return SKIPPED;
        } else if (isFollowed) {
            frames[(depth - 1) * FRAME + ALLOWANCE]--;
            return 0;
        }
        return Sampler.FOLLOWED_CALLS;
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

    @ForceInline
    void returned(int token, int instruction, int resultKind, long primitive, Object reference) {
        if (token > 0) {
            end(token, instruction, resultKind, primitive, reference);
        } else if (Sampler.IS_ON && (-token & SKIPPED_TOKEN) != 0) {
            endSkipped(-token >> 2);
        }
    }

    private void endSkipped(int own) {
        if (depth == own) {
            component = frames[--depth * FRAME + OUTER_COMPONENT];
            site = 0;
        } else {
            end(own, 0, Wire.NO_RESULT, 0, null);
        }
    }

    @DontInline
    private void end(int token, int instruction, int resultKind, long primitive, Object reference) {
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
        return token > 0 ? token : -token >> 2;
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
