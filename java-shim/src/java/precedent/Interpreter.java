package java.precedent;

import static java.precedent.Memory.UNSAFE;

import java.lang.reflect.Array;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/** Runs the agent's programs on a {@link Machine}. It does not recurse, so the application's stack is no limit. */
final class Interpreter {
    // Operations. Unless noted, a step's detail is a number of slots, and its operand a value, local, target or symbol.
    private static final int PUSH = 0;
    /** Completes the long that was just pushed. */
    private static final int HIGH_BITS = 1;
    private static final int PUSH_NULL = 2;
    private static final int LOAD = 3;
    private static final int LOAD_REFERENCE = 4;
    private static final int STORE = 5;
    private static final int STORE_REFERENCE = 6;
    /** The detail is the local. */
    private static final int INCREMENT = 7;
    private static final int POP = 8;
    /** Copies so many slots to below as many as the operand says. */
    private static final int DUPLICATE = 9;
    /** The detail has the slots taken, those of the last operand, and those left, in four bits each. */
    private static final int COMPUTE = 10;
    private static final int JUMP = 11;
    /** The detail has a bit each for less, equal and greater, then the slots taken. One slot is compared with zero. */
    private static final int COMPARE = 12;
    private static final int COMPARE_REFERENCES = 13;
    /** The operand is 1 for a reference. */
    private static final int RETURN = 14;
    /** A call, a constant or a static field. The detail has the slots taken, those left, and a bit for a receiver. */
    private static final int OBTAIN = 15;
    private static final int GET_FIELD = 16;
    private static final int PUT_FIELD = 17;
    private static final int GET_ELEMENT = 18;
    private static final int PUT_ELEMENT = 19;
    private static final int LENGTH = 20;
    private static final int NEW = 21;
    private static final int NEW_ARRAY = 22;
    private static final int CAST = 23;
    private static final int INSTANCE_OF = 24;
    /** Pushes what the closure in the first local holds. */
    private static final int CAPTURED = 25;

    private Interpreter() {}

    /**
     * Runs a program of one argument, and leaves its result in the first slot. Returns whether that is a reference.
     *
     * <p>The common operations are told apart by comparisons. One switch over all would be an indirect jump, which virtual
     * machines that guard against speculation never predict, and the JIT would compile the whole again for each rare case.
     */
    static boolean run(Machine machine, Link program, Object argument) throws InstantiationException {
        final long[] numbers = machine.numbers;
        final Object[] references = machine.references;
        references[0] = argument;
        long[] steps = program.steps;
        int base = 0;
        int top = machine.enter(program, base);
        int next = 0;
        // Steps are paid for a run at a time, at each jump, call and return.
        int paid = 0;
        while (true) {
            long step = steps[next++];
            int operation = (int) step & 0xff;
            int detail = (int) step >>> 8;
            int operand = (int) (step >> 32);
            if (operation == LOAD_REFERENCE) {
                references[top++] = references[base + operand];
                continue;
            } else if (operation == GET_FIELD) {
                machine.sandbox.getField(machine.linkOf(program, next - 1), numbers, references, top - 1);
                top += detail - 1;
                continue;
            } else if (operation < JUMP) {
                top = common(machine, operation, detail, operand, base, top);
                continue;
            } else if (operation == COMPARE) {
                top -= detail >> 3;
                long other = detail >> 3 == 2 ? numbers[top + 1] : 0;
                if ((detail & (numbers[top] < other ? 1 : numbers[top] == other ? 2 : 4)) == 0) {
                    continue;
                }
            } else if (operation == COMPARE_REFERENCES) {
                top -= detail >> 3;
                if ((detail & (references[top] == (detail >> 3 == 2 ? references[top + 1] : null) ? 2 : 1)) == 0) {
                    continue;
                }
            } else if (operation == RETURN) {
                if (operand != 0) {
                    references[base] = references[top - 1];
                } else {
                    numbers[base] = numbers[top - detail];
                }
                if (machine.depth == 0) {
                    return operand != 0;
                }
                top = base + detail;
                program = machine.callers[--machine.depth];
                steps = program.steps;
                base = machine.bases[machine.depth];
                operand = machine.resumptions[machine.depth];
            } else if (operation == OBTAIN) {
                int first = top - (detail & 1023);
                if (detail >> 12 != 0 && references[first] == null) {
                    throw Refusal.THROWS;
                }
                Link callee = machine.select(machine.linkOf(program, next - 1), first);
                if (callee.kind != Link.PROGRAM) {
                    machine.perform(callee, program, first, top);
                    top = first + (detail >> 10 & 3);
                    continue;
                }
                machine.suspend(program, base, next);
                program = callee;
                steps = program.steps;
                base = first;
                top = machine.enter(program, base);
                operand = 0;
            } else if (operation != JUMP) {
                top = onHeap(machine, program, next - 1, base, top);
                continue;
            }
            machine.budget.take(next - paid);
            next = operand;
            paid = operand;
        }
    }

    /** Returns the new top of the stack, as the next two do. */
    @ForceInline
    private static int common(Machine machine, int operation, int detail, int operand, int base, int top) {
        long[] numbers = machine.numbers;
        if (operation == LOAD || operation == PUSH) {
            numbers[top] = operation == PUSH ? operand : numbers[base + operand];
            return top + detail;
        } else if (operation == STORE) {
            numbers[base + operand] = numbers[top - detail];
            return top - detail;
        } else if (operation == COMPUTE) {
            int first = top - (detail & 15);
            numbers[first] = Arithmetic.apply(operand, numbers[first], numbers[top - (detail >> 4 & 15)]);
            return first + (detail >> 8);
        }
        return onStack(machine, operation, detail, operand, base, top);
    }

    @DontInline
    private static int onStack(Machine machine, int operation, int detail, int operand, int base, int top) {
        long[] numbers = machine.numbers;
        switch (operation) {
            case HIGH_BITS:
                numbers[top - 2] = (long) operand << 32 | (numbers[top - 2] & 0xffffffffL);
                return top;
            case PUSH_NULL:
                machine.references[top] = null;
                return top + 1;
            case STORE_REFERENCE:
                machine.references[base + operand] = machine.references[top - 1];
                return top - 1;
            case INCREMENT:
                numbers[base + detail] = (int) numbers[base + detail] + operand;
                return top;
            case DUPLICATE:
                machine.duplicate(top, detail, operand);
                return top + detail;
            case POP:
            default:
                return top - detail;
        }
    }

    @DontInline
    private static int onHeap(Machine machine, Link program, int step, int base, int top) throws InstantiationException {
        long[] numbers = machine.numbers;
        Object[] references = machine.references;
        Sandbox sandbox = machine.sandbox;
        int operation = (int) program.steps[step] & 0xff;
        int detail = (int) program.steps[step] >>> 8;
        if (operation == GET_ELEMENT) {
            top -= 2;
            if (references[top] instanceof Object[]) {
                references[top] = ((Object[]) references[top])[(int) numbers[top + 1]];
            } else {
                numbers[top] = Sandbox.primitiveElement(references[top], (int) numbers[top + 1]);
            }
            return top + detail;
        }
        switch (operation) {
            case PUT_FIELD:
                top -= detail;
                sandbox.putField(machine.linkOf(program, step), references[top], numbers[top + 1], references[top + 1]);
                return top;
            case PUT_ELEMENT:
                top -= detail;
                sandbox.putElement(references[top], (int) numbers[top + 1], numbers[top + 2], references[top + 2]);
                return top;
            case LENGTH:
                numbers[top - 1] = Array.getLength(references[top - 1]);
                return top;
            case NEW:
                references[top] = sandbox.adopt(UNSAFE.allocateInstance(machine.linkOf(program, step).type()));
                return top + 1;
            case NEW_ARRAY:
                top -= detail;
                references[top] = sandbox.newArray(machine.linkOf(program, step).type(), numbers, top, top + detail);
                return top + 1;
            case CAST:
            case INSTANCE_OF:
                Object tested = references[top - 1];
                boolean isInstance = tested != null && Closure.isInstance(machine.linkOf(program, step).type(), tested);
                if (operation == CAST && tested != null && !isInstance) {
                    throw Refusal.THROWS;
                }
                numbers[top - 1] = isInstance ? 1 : 0;
                return top;
            case CAPTURED:
                return machine.unpack((Closure) references[base], top);
            default:
                throw Refusal.numbered((int) (program.steps[step] >> 32));
        }
    }
}
