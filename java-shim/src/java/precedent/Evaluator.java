package java.precedent;

import java.util.Collection;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.Map;

/** Works out what a getter would return, without running it. */
final class Evaluator {
    static final Object REFUSED = new Object();
    /** The result is in {@link #primitive}. */
    static final Object PRIMITIVE = new Object();

    // In units of Credit.
    private static final int REFUSAL_COST = 2_000;
    private static final int LINKING_COST = 50_000;
    /** What a getter may waste on refusals in a row before it is tried less often. */
    private static final int PATIENCE = 4_000_000;
    /** What it may then waste for each call, on average. */
    private static final int WASTE_PER_CALL = 64;

    /** An integer's value, or a floating-point number's raw bits. */
    long primitive;

    private final Machine machine = new Machine();

    /** Starts an event's budget of steps. */
    void beginEvent() {
        machine.budget.beginEvent();
    }

    /** Drops every reference to the application's objects. */
    void endEvent() {
        machine.endEvent();
    }

    /** What the method without parameters that {@code selector} names would return for the receiver. */
    Object evaluate(Object receiver, int selector) {
        Link getter = null;
        Refusal refusal;
        try {
            machine.beginEvaluation();
            getter = machine.find(receiver.getClass(), selector);
            if (getter.callsToSkip > 0) {
                getter.callsToSkip--;
                return REFUSED;
            }
            Object result = resultOf(getter, receiver);
            if (getter.wasted != 0) {
                getter.wasted = 0;
            }
            report(getter, 0);
            return result;
        } catch (Refusal refused) {
            refusal = refused;
        } catch (VirtualMachineError full) {
            refusal = Refusal.NO_ROOM;
        } catch (Exception | LinkageError thrown) {
            // The interpreter's own division, array access or cast failed, as the getter's would.
            refusal = Refusal.THROWS;
        }
        if (getter != null) {
            backOff(getter);
            report(getter, refusal.number);
        }
        return REFUSED;
    }

    /** A collection's elements, or a map's keys and values in turn. Null if refused. */
    Object[] contents(Object collectionOrMap) {
        boolean hasContents = collectionOrMap instanceof Collection || collectionOrMap instanceof Map;
        Object contents = hasContents ? evaluate(collectionOrMap, Linker.CONTENTS) : REFUSED;
        return contents == REFUSED ? null : (Object[]) contents;
    }

    private Object resultOf(Link getter, Object receiver) throws InstantiationException {
        if (Machine.accepted(getter).kind != Link.PROGRAM) {
            throw Refusal.UNSUPPORTED;
        } else if (!Interpreter.run(machine, getter, receiver)) {
            primitive = machine.numbers[0];
            return PRIMITIVE;
        }
        Object result = Machine.real(machine.references[0]);
        if ((result instanceof Enumeration || result instanceof Iterator) && machine.sandbox.hasMade(result)) {
            Interpreter.run(machine, Machine.accepted(machine.find(Substitutes.class, Linker.DRAIN)), result);
            return machine.references[0];
        }
        return result;
    }

    /** A getter that keeps being refused is still tried now and then: a lazy one works once its field is set. */
    private void backOff(Link getter) {
        int cost = REFUSAL_COST + machine.budget.taken() * Budget.STEP_COST + (machine.hasLinkedInVain ? LINKING_COST : 0);
        getter.wasted += cost;
        if (getter.wasted > PATIENCE) {
            getter.callsToSkip = cost / WASTE_PER_CALL;
        }
    }

    private static void report(Link getter, int outcome) {
        if ((getter.reported & 1 << outcome) == 0) {
            Linker.report(getter.from.get(), getter.symbol, outcome);
            getter.reported |= 1 << outcome;
        }
    }
}
