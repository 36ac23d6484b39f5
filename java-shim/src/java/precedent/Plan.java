package java.precedent;

import jdk.internal.vm.annotation.ForceInline;

/** What to record for a method: one word in a table that the agent fills before the method's class is defined. */
final class Plan {
    private static final long TABLE = Native.constant(Native.PLANS);

    private Plan() {}

    @ForceInline
    static long of(int method) {
        return Memory.UNSAFE.getLong(TABLE + 8L * method);
    }

    static int depth(long plan) {
        return (int) plan & 31;
    }

    static boolean hasValues(long plan) {
        return (plan & 32) != 0;
    }

    static boolean hasCollections(long plan) {
        return (plan & 64) != 0;
    }

    static boolean isInitializer(long plan) {
        return (plan & 128) != 0;
    }

    static boolean isInstanceMethod(long plan) {
        return (plan & 256) != 0;
    }

    static boolean isConstructor(long plan) {
        return (plan & 512) != 0;
    }

    static boolean ignoresReceiver(long plan) {
        return (plan & 1024) != 0;
    }

    /** The last bit stands for all later arguments too. */
    static boolean isSecretReference(long plan, int index) {
        return (plan >>> 32 + Math.min(index, 15) & 1) != 0;
    }

    static boolean isSecretPrimitive(long plan, int index) {
        return (plan >>> 48 + Math.min(index, 14) & 1) != 0;
    }

    static boolean isSecretResult(long plan) {
        return plan < 0;
    }

    static int component(long plan) {
        return (int) plan >>> 11;
    }
}
