package jdk.internal.misc;

/** The plain, volatile and atomic accesses of {@link Unsafe}, for each type. */
abstract class TypedAccess {
    public final boolean getBoolean(Object o, long at) { return Raw.getBoolean(o, at); }
    public final void putBoolean(Object o, long at, boolean x) { Raw.putBoolean(o, at, x); }
    public final boolean getBooleanVolatile(Object o, long at) { return Raw.getBooleanVolatile(o, at); }
    public final void putBooleanVolatile(Object o, long at, boolean x) { Raw.putBooleanVolatile(o, at, x); }
    public final boolean compareAndExchangeBoolean(Object o, long at, boolean old, boolean x) {
        return compareAndExchangePart(o, at, 0xff, old ? 1 : 0, x ? 1 : 0) != 0;
    }
    public final boolean compareAndSetBoolean(Object o, long at, boolean old, boolean x) {
        return compareAndExchangeBoolean(o, at, old, x) == old;
    }
    public final boolean getAndSetBoolean(Object o, long at, boolean x) {
        boolean old = getBooleanVolatile(o, at);
        while (!compareAndSetBoolean(o, at, old, x)) old = getBooleanVolatile(o, at);
        return old;
    }
    public final boolean getAndBitwiseOrBoolean(Object o, long at, boolean x) {
        boolean old = getBooleanVolatile(o, at);
        while (!compareAndSetBoolean(o, at, old, old | x)) old = getBooleanVolatile(o, at);
        return old;
    }
    public final boolean getAndBitwiseAndBoolean(Object o, long at, boolean x) {
        boolean old = getBooleanVolatile(o, at);
        while (!compareAndSetBoolean(o, at, old, old & x)) old = getBooleanVolatile(o, at);
        return old;
    }
    public final boolean getAndBitwiseXorBoolean(Object o, long at, boolean x) {
        boolean old = getBooleanVolatile(o, at);
        while (!compareAndSetBoolean(o, at, old, old ^ x)) old = getBooleanVolatile(o, at);
        return old;
    }

    public final byte getByte(Object o, long at) { return Raw.getByte(o, at); }
    public final void putByte(Object o, long at, byte x) { Raw.putByte(o, at, x); }
    public final byte getByteVolatile(Object o, long at) { return Raw.getByteVolatile(o, at); }
    public final void putByteVolatile(Object o, long at, byte x) { Raw.putByteVolatile(o, at, x); }
    public final byte compareAndExchangeByte(Object o, long at, byte old, byte x) {
        return (byte) compareAndExchangePart(o, at, 0xff, old, x);
    }
    public final boolean compareAndSetByte(Object o, long at, byte old, byte x) {
        return compareAndExchangeByte(o, at, old, x) == old;
    }
    public final byte getAndSetByte(Object o, long at, byte x) {
        byte old = getByteVolatile(o, at);
        while (!compareAndSetByte(o, at, old, x)) old = getByteVolatile(o, at);
        return old;
    }
    public final byte getAndAddByte(Object o, long at, byte x) {
        byte old = getByteVolatile(o, at);
        while (!compareAndSetByte(o, at, old, (byte) (old + x))) old = getByteVolatile(o, at);
        return old;
    }
    public final byte getAndBitwiseOrByte(Object o, long at, byte x) {
        byte old = getByteVolatile(o, at);
        while (!compareAndSetByte(o, at, old, (byte) (old | x))) old = getByteVolatile(o, at);
        return old;
    }
    public final byte getAndBitwiseAndByte(Object o, long at, byte x) {
        byte old = getByteVolatile(o, at);
        while (!compareAndSetByte(o, at, old, (byte) (old & x))) old = getByteVolatile(o, at);
        return old;
    }
    public final byte getAndBitwiseXorByte(Object o, long at, byte x) {
        byte old = getByteVolatile(o, at);
        while (!compareAndSetByte(o, at, old, (byte) (old ^ x))) old = getByteVolatile(o, at);
        return old;
    }

    public final char getChar(Object o, long at) { return Raw.getChar(o, at); }
    public final void putChar(Object o, long at, char x) { Raw.putChar(o, at, x); }
    public final char getCharVolatile(Object o, long at) { return Raw.getCharVolatile(o, at); }
    public final void putCharVolatile(Object o, long at, char x) { Raw.putCharVolatile(o, at, x); }
    public final char compareAndExchangeChar(Object o, long at, char old, char x) {
        return (char) compareAndExchangePart(o, at, 0xffff, old, x);
    }
    public final boolean compareAndSetChar(Object o, long at, char old, char x) {
        return compareAndExchangeChar(o, at, old, x) == old;
    }
    public final char getAndSetChar(Object o, long at, char x) {
        char old = getCharVolatile(o, at);
        while (!compareAndSetChar(o, at, old, x)) old = getCharVolatile(o, at);
        return old;
    }
    public final char getAndAddChar(Object o, long at, char x) {
        char old = getCharVolatile(o, at);
        while (!compareAndSetChar(o, at, old, (char) (old + x))) old = getCharVolatile(o, at);
        return old;
    }
    public final char getAndBitwiseOrChar(Object o, long at, char x) {
        char old = getCharVolatile(o, at);
        while (!compareAndSetChar(o, at, old, (char) (old | x))) old = getCharVolatile(o, at);
        return old;
    }
    public final char getAndBitwiseAndChar(Object o, long at, char x) {
        char old = getCharVolatile(o, at);
        while (!compareAndSetChar(o, at, old, (char) (old & x))) old = getCharVolatile(o, at);
        return old;
    }
    public final char getAndBitwiseXorChar(Object o, long at, char x) {
        char old = getCharVolatile(o, at);
        while (!compareAndSetChar(o, at, old, (char) (old ^ x))) old = getCharVolatile(o, at);
        return old;
    }

    public final short getShort(Object o, long at) { return Raw.getShort(o, at); }
    public final void putShort(Object o, long at, short x) { Raw.putShort(o, at, x); }
    public final short getShortVolatile(Object o, long at) { return Raw.getShortVolatile(o, at); }
    public final void putShortVolatile(Object o, long at, short x) { Raw.putShortVolatile(o, at, x); }
    public final short compareAndExchangeShort(Object o, long at, short old, short x) {
        return (short) compareAndExchangePart(o, at, 0xffff, old, x);
    }
    public final boolean compareAndSetShort(Object o, long at, short old, short x) {
        return compareAndExchangeShort(o, at, old, x) == old;
    }
    public final short getAndSetShort(Object o, long at, short x) {
        short old = getShortVolatile(o, at);
        while (!compareAndSetShort(o, at, old, x)) old = getShortVolatile(o, at);
        return old;
    }
    public final short getAndAddShort(Object o, long at, short x) {
        short old = getShortVolatile(o, at);
        while (!compareAndSetShort(o, at, old, (short) (old + x))) old = getShortVolatile(o, at);
        return old;
    }
    public final short getAndBitwiseOrShort(Object o, long at, short x) {
        short old = getShortVolatile(o, at);
        while (!compareAndSetShort(o, at, old, (short) (old | x))) old = getShortVolatile(o, at);
        return old;
    }
    public final short getAndBitwiseAndShort(Object o, long at, short x) {
        short old = getShortVolatile(o, at);
        while (!compareAndSetShort(o, at, old, (short) (old & x))) old = getShortVolatile(o, at);
        return old;
    }
    public final short getAndBitwiseXorShort(Object o, long at, short x) {
        short old = getShortVolatile(o, at);
        while (!compareAndSetShort(o, at, old, (short) (old ^ x))) old = getShortVolatile(o, at);
        return old;
    }

    public final int getInt(Object o, long at) { return Raw.getInt(o, at); }
    public final void putInt(Object o, long at, int x) { Raw.putInt(o, at, x); }
    public final int getIntVolatile(Object o, long at) { return Raw.getIntVolatile(o, at); }
    public final void putIntVolatile(Object o, long at, int x) { Raw.putIntVolatile(o, at, x); }
    public final int compareAndExchangeInt(Object o, long at, int old, int x) {
        return Raw.compareAndExchangeInt(o, at, old, x);
    }
    public final boolean compareAndSetInt(Object o, long at, int old, int x) {
        return compareAndExchangeInt(o, at, old, x) == old;
    }
    public final int getAndSetInt(Object o, long at, int x) { return Raw.exchangeInt(o, at, x); }
    public final int getAndAddInt(Object o, long at, int x) { return Raw.fetchAddInt(o, at, x); }
    public final int getAndBitwiseOrInt(Object o, long at, int x) {
        int old = getIntVolatile(o, at);
        while (!compareAndSetInt(o, at, old, old | x)) old = getIntVolatile(o, at);
        return old;
    }
    public final int getAndBitwiseAndInt(Object o, long at, int x) {
        int old = getIntVolatile(o, at);
        while (!compareAndSetInt(o, at, old, old & x)) old = getIntVolatile(o, at);
        return old;
    }
    public final int getAndBitwiseXorInt(Object o, long at, int x) {
        int old = getIntVolatile(o, at);
        while (!compareAndSetInt(o, at, old, old ^ x)) old = getIntVolatile(o, at);
        return old;
    }

    public final long getLong(Object o, long at) { return Raw.getLong(o, at); }
    public final void putLong(Object o, long at, long x) { Raw.putLong(o, at, x); }
    public final long getLongVolatile(Object o, long at) { return Raw.getLongVolatile(o, at); }
    public final void putLongVolatile(Object o, long at, long x) { Raw.putLongVolatile(o, at, x); }
    public final long compareAndExchangeLong(Object o, long at, long old, long x) {
        return Raw.compareAndExchangeLong(o, at, old, x);
    }
    public final boolean compareAndSetLong(Object o, long at, long old, long x) {
        return compareAndExchangeLong(o, at, old, x) == old;
    }
    public final long getAndSetLong(Object o, long at, long x) { return Raw.exchangeLong(o, at, x); }
    public final long getAndAddLong(Object o, long at, long x) { return Raw.fetchAddLong(o, at, x); }
    public final long getAndBitwiseOrLong(Object o, long at, long x) {
        long old = getLongVolatile(o, at);
        while (!compareAndSetLong(o, at, old, old | x)) old = getLongVolatile(o, at);
        return old;
    }
    public final long getAndBitwiseAndLong(Object o, long at, long x) {
        long old = getLongVolatile(o, at);
        while (!compareAndSetLong(o, at, old, old & x)) old = getLongVolatile(o, at);
        return old;
    }
    public final long getAndBitwiseXorLong(Object o, long at, long x) {
        long old = getLongVolatile(o, at);
        while (!compareAndSetLong(o, at, old, old ^ x)) old = getLongVolatile(o, at);
        return old;
    }

    public final float getFloat(Object o, long at) { return Raw.getFloat(o, at); }
    public final void putFloat(Object o, long at, float x) { Raw.putFloat(o, at, x); }
    public final float getFloatVolatile(Object o, long at) { return Raw.getFloatVolatile(o, at); }
    public final void putFloatVolatile(Object o, long at, float x) { Raw.putFloatVolatile(o, at, x); }
    public final float compareAndExchangeFloat(Object o, long at, float old, float x) {
        return Float.intBitsToFloat(
                Raw.compareAndExchangeInt(o, at, Float.floatToRawIntBits(old), Float.floatToRawIntBits(x)));
    }
    public final boolean compareAndSetFloat(Object o, long at, float old, float x) {
        return Float.floatToRawIntBits(compareAndExchangeFloat(o, at, old, x)) == Float.floatToRawIntBits(old);
    }
    public final float getAndSetFloat(Object o, long at, float x) {
        float old = getFloatVolatile(o, at);
        while (!compareAndSetFloat(o, at, old, x)) old = getFloatVolatile(o, at);
        return old;
    }
    public final float getAndAddFloat(Object o, long at, float x) {
        float old = getFloatVolatile(o, at);
        while (!compareAndSetFloat(o, at, old, old + x)) old = getFloatVolatile(o, at);
        return old;
    }

    public final double getDouble(Object o, long at) { return Raw.getDouble(o, at); }
    public final void putDouble(Object o, long at, double x) { Raw.putDouble(o, at, x); }
    public final double getDoubleVolatile(Object o, long at) { return Raw.getDoubleVolatile(o, at); }
    public final void putDoubleVolatile(Object o, long at, double x) { Raw.putDoubleVolatile(o, at, x); }
    public final double compareAndExchangeDouble(Object o, long at, double old, double x) {
        return Double.longBitsToDouble(
                Raw.compareAndExchangeLong(o, at, Double.doubleToRawLongBits(old), Double.doubleToRawLongBits(x)));
    }
    public final boolean compareAndSetDouble(Object o, long at, double old, double x) {
        return Double.doubleToRawLongBits(compareAndExchangeDouble(o, at, old, x)) == Double.doubleToRawLongBits(old);
    }
    public final double getAndSetDouble(Object o, long at, double x) {
        double old = getDoubleVolatile(o, at);
        while (!compareAndSetDouble(o, at, old, x)) old = getDoubleVolatile(o, at);
        return old;
    }
    public final double getAndAddDouble(Object o, long at, double x) {
        double old = getDoubleVolatile(o, at);
        while (!compareAndSetDouble(o, at, old, old + x)) old = getDoubleVolatile(o, at);
        return old;
    }

    public final Object getReference(Object o, long at) { return Raw.getReference(o, at); }
    public final void putReference(Object o, long at, Object x) { Raw.putReference(o, at, x); }
    public final Object getReferenceVolatile(Object o, long at) { return Raw.getReferenceVolatile(o, at); }
    public final void putReferenceVolatile(Object o, long at, Object x) { Raw.putReferenceVolatile(o, at, x); }
    public final Object compareAndExchangeReference(Object o, long at, Object old, Object x) {
        return Raw.compareAndExchangeReference(o, at, old, x);
    }
    public final boolean compareAndSetReference(Object o, long at, Object old, Object x) {
        return compareAndExchangeReference(o, at, old, x) == old;
    }
    public final Object getAndSetReference(Object o, long at, Object x) { return Raw.exchangeReference(o, at, x); }

    /** Compares and exchanges a byte or two, through the int that holds them. */
    private static int compareAndExchangePart(Object o, long at, int mask, int old, int x) {
        int shift = (int) (at & 3) * 8;
        while (true) {
            int word = Raw.getIntVolatile(o, at & ~3);
            int found = word >>> shift & mask;
            if (found != (old & mask)) return found;
            if (Raw.compareAndExchangeInt(o, at & ~3, word, word ^ ((old ^ x) & mask) << shift) == word) return found;
        }
    }
}
