package java.precedent;

import static java.precedent.Memory.UNSAFE;

import java.lang.reflect.Array;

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

    /** Runs a program of one argument, and leaves its result in the first slot. Returns whether that is a reference. */
    static boolean run(Machine machine, Link program, Object argument) throws InstantiationException {
        final long[] numbers = machine.numbers;
        final Object[] references = machine.references;
        final Sandbox sandbox = machine.sandbox;
        references[0] = argument;
        long[] steps = program.steps;
        int base = 0;
        int top = machine.enter(program, base);
        int next = 0;
        // Steps are paid for a run at a time, at each jump, call and return.
        int paid = 0;
        while (true) {
            long step = steps[next++];
            int detail = (int) step >>> 8;
            int operand = (int) (step >> 32);
            switch ((int) step & 0xff) {
                case PUSH:
                    numbers[top] = operand;
                    top += detail;
                    continue;
                case HIGH_BITS:
                    numbers[top - 2] = (long) operand << 32 | (numbers[top - 2] & 0xffffffffL);
                    continue;
                case PUSH_NULL:
                    references[top++] = null;
                    continue;
                case LOAD:
                    numbers[top] = numbers[base + operand];
                    top += detail;
                    continue;
                case LOAD_REFERENCE:
                    references[top++] = references[base + operand];
                    continue;
                case STORE:
                    numbers[base + operand] = numbers[top -= detail];
                    continue;
                case STORE_REFERENCE:
                    references[base + operand] = references[--top];
                    continue;
                case INCREMENT:
                    numbers[base + detail] = (int) numbers[base + detail] + operand;
                    continue;
                case POP:
                    top -= detail;
                    continue;
                case DUPLICATE:
                    machine.duplicate(top, detail, operand);
                    top += detail;
                    continue;
                case COMPUTE:
                    long last = numbers[top - (detail >> 4 & 15)];
                    top -= detail & 15;
                    numbers[top] = Arithmetic.apply(operand, numbers[top], last);
                    top += detail >> 8;
                    continue;
                case JUMP:
                    break;
                case COMPARE:
                    top -= detail >> 3;
                    long other = detail >> 3 == 2 ? numbers[top + 1] : 0;
                    if ((detail & (numbers[top] < other ? 1 : numbers[top] == other ? 2 : 4)) == 0) {
                        continue;
                    }
                    break;
                case COMPARE_REFERENCES:
                    top -= detail >> 3;
                    if ((detail & (references[top] == (detail >> 3 == 2 ? references[top + 1] : null) ? 2 : 1)) == 0) {
                        continue;
                    }
                    break;
                case RETURN:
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
                    break;
                case OBTAIN:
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
                    break;
                case GET_FIELD:
                    sandbox.getField(machine.linkOf(program, next - 1), numbers, references, top - 1);
                    top += detail - 1;
                    continue;
                case PUT_FIELD:
                    top -= detail;
                    sandbox.putField(machine.linkOf(program, next - 1), references[top], numbers[top + 1], references[top + 1]);
                    continue;
                case GET_ELEMENT:
                    top -= 2;
                    if (references[top] instanceof Object[]) {
                        references[top] = ((Object[]) references[top])[(int) numbers[top + 1]];
                    } else {
                        numbers[top] = Sandbox.primitiveElement(references[top], (int) numbers[top + 1]);
                    }
                    top += detail;
                    continue;
                case PUT_ELEMENT:
                    top -= detail;
                    sandbox.putElement(references[top], (int) numbers[top + 1], numbers[top + 2], references[top + 2]);
                    continue;
                case LENGTH:
                    numbers[top - 1] = Array.getLength(references[top - 1]);
                    continue;
                case NEW:
                    references[top++] = sandbox.adopt(UNSAFE.allocateInstance(machine.linkOf(program, next - 1).type()));
                    continue;
                case NEW_ARRAY:
                    top -= detail;
                    references[top] = sandbox.newArray(machine.linkOf(program, next - 1).type(), numbers, top, top + detail);
                    top++;
                    continue;
                case CAST:
                    if (references[top - 1] != null && !Closure.isInstance(machine.linkOf(program, next - 1).type(), references[top - 1])) {
                        throw Refusal.THROWS;
                    }
                    continue;
                case INSTANCE_OF:
                    Object tested = references[top - 1];
                    numbers[top - 1] = tested != null && Closure.isInstance(machine.linkOf(program, next - 1).type(), tested) ? 1 : 0;
                    continue;
                case CAPTURED:
                    top = machine.unpack((Closure) references[base], top);
                    continue;
                default:
                    throw Refusal.numbered(operand);
            }
            machine.budget.take(next - paid);
            next = operand;
            paid = operand;
        }
    }
}
