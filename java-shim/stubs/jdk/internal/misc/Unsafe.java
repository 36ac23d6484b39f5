package jdk.internal.misc;

/**
 * Declares what the shim uses of the JDK's class, so that any javac from 8 on can build the shim. It is never loaded.
 * The agent renames these members for the JDKs that spell them differently.
 */
public final class Unsafe {
    private Unsafe() {}

    public static native Unsafe getUnsafe();

    public native Object getReference(Object base, long offset);

    public native byte getByte(Object base, long offset);

    public native short getShort(Object base, long offset);

    public native char getChar(Object base, long offset);

    public native int getInt(Object base, long offset);

    public native long getLong(Object base, long offset);

    public native long getLong(long address);

    public native Object allocateInstance(Class<?> type) throws InstantiationException;

    public native void putReference(Object base, long offset, Object value);

    public native void putByte(Object base, long offset, byte value);

    public native void putShort(Object base, long offset, short value);

    public native void putInt(Object base, long offset, int value);

    public native void putLong(Object base, long offset, long value);

    public native void putByte(long address, byte value);

    public native void putLong(long address, long value);

    public native void putLongRelease(Object base, long offset, long value);

    public native boolean compareAndSetLong(Object base, long offset, long expected, long value);

    public native int getAndAddInt(Object base, long offset, int delta);

    public native long getAndAddLong(Object base, long offset, long delta);

    public native void copyMemory(Object from, long fromOffset, Object to, long toOffset, long bytes);
}
