package jdk.internal.misc;

/**
 * Unchecked access to the memory of objects. The compiler turns each call into an instruction. With a null object,
 * the offset is the address of a static field. Only plain accesses to numbers may be misaligned.
 */
public final class Raw {
    private Raw() {}

    public static native boolean getBoolean(Object object, long offset);
    public static native boolean getBooleanVolatile(Object object, long offset);
    public static native void putBoolean(Object object, long offset, boolean value);
    public static native void putBooleanVolatile(Object object, long offset, boolean value);

    public static native byte getByte(Object object, long offset);
    public static native byte getByteVolatile(Object object, long offset);
    public static native void putByte(Object object, long offset, byte value);
    public static native void putByteVolatile(Object object, long offset, byte value);

    public static native char getChar(Object object, long offset);
    public static native char getCharVolatile(Object object, long offset);
    public static native void putChar(Object object, long offset, char value);
    public static native void putCharVolatile(Object object, long offset, char value);

    public static native short getShort(Object object, long offset);
    public static native short getShortVolatile(Object object, long offset);
    public static native void putShort(Object object, long offset, short value);
    public static native void putShortVolatile(Object object, long offset, short value);

    public static native int getInt(Object object, long offset);
    public static native int getIntVolatile(Object object, long offset);
    public static native void putInt(Object object, long offset, int value);
    public static native void putIntVolatile(Object object, long offset, int value);

    public static native long getLong(Object object, long offset);
    public static native long getLongVolatile(Object object, long offset);
    public static native void putLong(Object object, long offset, long value);
    public static native void putLongVolatile(Object object, long offset, long value);

    public static native float getFloat(Object object, long offset);
    public static native float getFloatVolatile(Object object, long offset);
    public static native void putFloat(Object object, long offset, float value);
    public static native void putFloatVolatile(Object object, long offset, float value);

    public static native double getDouble(Object object, long offset);
    public static native double getDoubleVolatile(Object object, long offset);
    public static native void putDouble(Object object, long offset, double value);
    public static native void putDoubleVolatile(Object object, long offset, double value);

    public static native Object getReference(Object object, long offset);
    public static native Object getReferenceVolatile(Object object, long offset);
    public static native void putReference(Object object, long offset, Object value);
    public static native void putReferenceVolatile(Object object, long offset, Object value);

    public static native int compareAndExchangeInt(Object object, long offset, int expected, int value);
    public static native long compareAndExchangeLong(Object object, long offset, long expected, long value);
    public static native Object compareAndExchangeReference(Object object, long offset, Object expected, Object value);

    public static native int exchangeInt(Object object, long offset, int value);
    public static native long exchangeLong(Object object, long offset, long value);
    public static native Object exchangeReference(Object object, long offset, Object value);

    public static native int fetchAddInt(Object object, long offset, int delta);
    public static native long fetchAddLong(Object object, long offset, long delta);

    public static native void fence();

    /** A zeroed array of the class of an array of references. The length is not negative. */
    public static native Object newArrayLike(Object array, int length);
}
