package java.precedent;

/** The JVM's instructions on numbers, by opcode (JVMS 6.5). An int or a float's bits are kept sign-extended. */
final class Arithmetic {
    private Arithmetic() {}

    static long apply(int opcode, long a, long b) {
        switch (opcode) {
            case 96: return (int) a + (int) b; // iadd
            case 97: return a + b; // ladd
            case 98: return bits(asFloat(a) + asFloat(b)); // fadd
            case 99: return bits(asDouble(a) + asDouble(b)); // dadd
            case 100: return (int) a - (int) b; // isub
            case 101: return a - b; // lsub
            case 102: return bits(asFloat(a) - asFloat(b)); // fsub
            case 103: return bits(asDouble(a) - asDouble(b)); // dsub
            case 104: return (int) a * (int) b; // imul
            case 105: return a * b; // lmul
            case 106: return bits(asFloat(a) * asFloat(b)); // fmul
            case 107: return bits(asDouble(a) * asDouble(b)); // dmul
            case 108: return (int) a / (int) b; // idiv
            case 109: return a / b; // ldiv
            case 110: return bits(asFloat(a) / asFloat(b)); // fdiv
            case 111: return bits(asDouble(a) / asDouble(b)); // ddiv
            case 112: return (int) a % (int) b; // irem
            case 113: return a % b; // lrem
            case 114: return bits(asFloat(a) % asFloat(b)); // frem
            case 115: return bits(asDouble(a) % asDouble(b)); // drem
            case 116: return -(int) a; // ineg
            case 117: return -a; // lneg
            case 118: return bits(-asFloat(a)); // fneg
            case 119: return bits(-asDouble(a)); // dneg
            case 120: return (int) a << (int) b; // ishl
            case 121: return a << (int) b; // lshl
            case 122: return (int) a >> (int) b; // ishr
            case 123: return a >> (int) b; // lshr
            case 124: return (int) a >>> (int) b; // iushr
            case 125: return a >>> (int) b; // lushr
            case 126: return a & b; // iand
            case 127: return a & b; // land
            case 128: return a | b; // ior
            case 129: return a | b; // lor
            case 130: return a ^ b; // ixor
            case 131: return a ^ b; // lxor
            case 133: return a; // i2l
            case 134: return bits((float) a); // i2f
            case 135: return bits((double) a); // i2d
            case 136: return (int) a; // l2i
            case 137: return bits((float) a); // l2f
            case 138: return bits((double) a); // l2d
            case 139: return (int) asFloat(a); // f2i
            case 140: return (long) asFloat(a); // f2l
            case 141: return bits((double) asFloat(a)); // f2d
            case 142: return (int) asDouble(a); // d2i
            case 143: return (long) asDouble(a); // d2l
            case 144: return bits((float) asDouble(a)); // d2f
            case 145: return (byte) a; // i2b
            case 146: return (char) a; // i2c
            case 147: return (short) a; // i2s
            case 148: return Long.compare(a, b); // lcmp
            case 149: return compare(asFloat(a), asFloat(b), -1); // fcmpl
            case 150: return compare(asFloat(a), asFloat(b), 1); // fcmpg
            case 151: return compare(asDouble(a), asDouble(b), -1); // dcmpl
            case 152: return compare(asDouble(a), asDouble(b), 1); // dcmpg
            default: throw Refusal.UNSUPPORTED;
        }
    }

    private static int compare(double a, double b, int unordered) {
        return a < b ? -1 : a > b ? 1 : a == b ? 0 : unordered;
    }

    private static float asFloat(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    private static double asDouble(long bits) {
        return Double.longBitsToDouble(bits);
    }

    private static long bits(float value) {
        return Float.floatToRawIntBits(value);
    }

    private static long bits(double value) {
        return Double.doubleToRawLongBits(value);
    }
}
