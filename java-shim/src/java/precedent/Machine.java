package java.precedent;

import java.lang.reflect.Array;
import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/** The state of an evaluation: its slots, its calls, and what is done for a link that is no program. */
final class Machine {
    private static final int SLOTS = 2048;
    private static final int MAX_DEPTH = 128;
    private static final int RECENT_LINKS = 512;
    private static final int PLACES_OF_A_LINK = 4;
    private static final int REAL_CALL_STEPS = 48;
    /** In the last byte of a member's types. */
    private static final int INSTANCE_METHOD = 3;

    // A slot is in both arrays, and its type says which one counts. A long is in the first of its two slots.
    final long[] numbers = new long[SLOTS];
    final Object[] references = new Object[SLOTS];

    final Link[] callers = new Link[MAX_DEPTH];
    final int[] bases = new int[MAX_DEPTH];
    final int[] resumptions = new int[MAX_DEPTH];
    int depth;

    final Budget budget = new Budget();
    final Sandbox sandbox = new Sandbox(budget);
    /** Whether the agent was asked for a link that it will have to be asked for again. */
    boolean hasLinkedInVain;

    private final Link[] recentLinks = new Link[RECENT_LINKS];
    private int usedSlots;
    private boolean hasRoom;

    void beginEvaluation() {
        sandbox.clear();
        budget.beginEvaluation();
        depth = 0;
        hasLinkedInVain = false;
    }

    void endEvent() {
        sandbox.clear();
        for (int i = Math.min(usedSlots, SLOTS - 1); i >= 0; i--) {
            references[i] = null;
        }
        usedSlots = 0;
        hasRoom = false;
    }

    /** Returns where the program's stack starts. No step pushes more than two slots. */
    int enter(Link program, int base) {
        int top = base + (int) program.value;
        usedSlots = Math.max(usedSlots, top + 2 * program.steps.length);
        return top;
    }

    void suspend(Link program, int base, int resumption) {
        if (depth == MAX_DEPTH || base > SLOTS - SLOTS / 8) {
            throw Refusal.TOO_DEEP;
        }
        callers[depth] = program;
        bases[depth] = base;
        resumptions[depth++] = resumption;
    }

    void duplicate(int top, int copied, int moved) {
        for (int i = top - 1; i >= top - moved; i--) {
            numbers[i + copied] = numbers[i];
            references[i + copied] = references[i];
        }
        for (int i = 0; moved > copied && i < copied; i++) {
            numbers[top - moved + i] = numbers[top + i];
            references[top - moved + i] = references[top + i];
        }
    }

    int unpack(Closure closure, int top) {
        int count = closure.numbers.length;
        usedSlots += count;
        System.arraycopy(closure.numbers, 0, numbers, top, count);
        System.arraycopy(closure.references, 0, references, top, count);
        return top + count;
    }

    /** The link of a program's step, unless it is a refusal. */
    @ForceInline
    Link linkOf(Link program, int step) {
        Link link = program.links[step];
        return link != null ? link : linkFirst(program, step);
    }

    @DontInline
    private Link linkFirst(Link program, int step) {
        return program.links[step] = accepted(find(program.type(), (int) (program.steps[step] >> 32)));
    }

    Link find(Class<?> from, int symbol) {
        int index = (System.identityHashCode(from) + 31 * symbol) & (RECENT_LINKS - 1);
        // With one place for each, some two of a large object's getters would evict each other in every event.
        for (int i = 0; i < PLACES_OF_A_LINK; i++) {
            Link link = recentLinks[index ^ i];
            if (link != null && link.symbol == symbol && link.from.get() == from) {
                return link;
            }
        }
        return findAnew(from, symbol, index);
    }

    @DontInline
    private Link findAnew(Class<?> from, int symbol, int index) {
        requireRoom();
        Link link = Linker.known(from, symbol);
        if (link == null) {
            link = Linker.create(from, symbol);
        }
        if (link.isLasting()) {
            for (int i = PLACES_OF_A_LINK - 1; i > 0; i--) {
                recentLinks[index ^ i] = recentLinks[index ^ i - 1];
            }
            recentLinks[index] = link;
        } else {
            hasLinkedInVain = true;
        }
        return link;
    }

    static Link accepted(Link link) {
        if (link.kind == Link.REFUSED) {
            throw Refusal.numbered((int) link.value);
        }
        return link;
    }

    /** What a call goes to, for the receiver in the slot. */
    @ForceInline
    Link select(Link call, int slot) {
        if (call.kind != Link.VIRTUAL) {
            return call;
        }
        Link last = call.lastTarget;
        return last != null && last.from.get() == references[slot].getClass() ? last : selectAnew(call, slot);
    }

    @DontInline
    private Link selectAnew(Link call, int slot) {
        if (!(references[slot] instanceof Closure)) {
            return call.lastTarget = accepted(find(references[slot].getClass(), (int) call.value));
        }
        Link site = ((Closure) references[slot]).site;
        Link inherited = find(site.type(), (int) call.value);
        return accepted(inherited.kind == Link.ABSTRACT ? find(site.from.get(), (int) site.value) : inherited);
    }

    /** The arguments are in the slots from {@code first} to before {@code end}, and the result replaces them. */
    @DontInline
    void perform(Link link, Link caller, int first, int end) {
        if (link.kind == Link.CONSTANT) {
            numbers[first] = link.value;
            references[first] = link.get();
            return;
        }
        Object subject = references[first];
        switch (link.kind) {
            case Link.LAMBDA:
                references[first] = sandbox.adopt(
                        new Closure(link, Arrays.copyOfRange(numbers, first, end), Arrays.copyOfRange(references, first, end)));
                break;
            case Link.BUILDER_CALL:
                sandbox.requireMade(subject);
                call(link, first, end);
                break;
            case Link.PURE_CALL:
                // A subclass could have overridden what the method calls.
                if (link.detail >>> 56 == INSTANCE_METHOD && subject.getClass() != link.type()) {
                    throw Refusal.UNSUPPORTED;
                }
                call(link, first, end);
                break;
            case Link.STATIC_FIELD:
                call(link, first, end);
                break;
            case Link.CLONE:
                references[first] = copyOf(link, first);
                break;
            case Link.SAME_BITS:
                break;
            case Link.GET_CLASS:
                references[first] = real(subject).getClass();
                break;
            case Link.IDENTITY_HASH:
                requireHashTable(caller);
                numbers[first] = System.identityHashCode(subject);
                break;
            case Link.COPY_ARRAY:
                sandbox.copy(subject, (int) numbers[first + 1], references[first + 2], (int) numbers[first + 3], (int) numbers[first + 4]);
                break;
            case Link.NEW_ARRAY:
                references[first] = sandbox.newArray((Class<?>) subject, (int) numbers[first + 1]);
                break;
            default:
                throw Refusal.THROWS;
        }
    }

    static Object real(Object object) {
        if (object instanceof Closure) {
            throw Refusal.UNSUPPORTED;
        }
        return object;
    }

    /** Once is enough for an event, as its evaluations run at about the same depth. */
    private void requireRoom() {
        if (!hasRoom) {
            Linker.requireRoom();
            hasRoom = true;
        }
    }

    /** The types have a byte for the result, then one for each slot. */
    private void call(Link member, int first, int end) {
        budget.take(REAL_CALL_STEPS);
        for (int i = first; i < end; i++) {
            Object argument = (byte) (member.detail >> 8 * (1 + i - first)) == 'L' ? real(references[i]) : null;
            if (argument instanceof String || (argument instanceof StringBuilder && member.kind == Link.PURE_CALL)) {
                budget.take(((CharSequence) argument).length() / 4);
            }
        }
        if (member.kind != Link.STATIC_FIELD) {
            requireRoom();
        }
        Object result = Linker.call(member.type(), member.value, member.detail, numbers, references, first);
        if (result == numbers) {
            throw Refusal.THROWS;
        }
        references[first] = result;
    }

    private Object copyOf(Link clone, int slot) {
        Object original = references[slot];
        if (original.getClass().isArray()) {
            int length = Array.getLength(original);
            Object copy = sandbox.newArray(original.getClass().getComponentType(), length);
            System.arraycopy(original, 0, copy, 0, length);
            return copy;
        }
        accepted(find(original.getClass(), Linker.INSTANTIABLE));
        call(clone, slot, slot + 1);
        return sandbox.adopt(references[slot]);
    }

    /** An identity hash differs from run to run. Only inside a hash table does that not reach the result. */
    private void requireHashTable(Link caller) {
        for (int i = depth; caller.detail == 0; caller = callers[--i]) {
            if (i == 0) {
                throw Refusal.UNREPEATABLE;
            }
        }
    }
}
