package sun.misc;

import static jdk.internal.core.reflect.Places.REFERENCE;
import static jdk.internal.core.reflect.Places.aligned;
import static jdk.internal.core.reflect.Places.base;
import static jdk.internal.core.reflect.Places.readable;
import static jdk.internal.core.reflect.Places.storable;
import static jdk.internal.core.reflect.Places.writable;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Objects;
import jdk.internal.core.Refusal;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Places;

/** What programs know as {@code Unsafe}. Here every access is checked, and a wrong one throws. */
public final class Unsafe {
    private static final jdk.internal.misc.Unsafe RAW = jdk.internal.misc.Unsafe.getUnsafe();
    private static final Unsafe theUnsafe = new Unsafe();

    public static final int INVALID_FIELD_OFFSET = -1;
    public static final int ADDRESS_SIZE = RAW.addressSize();
    public static final int ARRAY_BOOLEAN_BASE_OFFSET = theUnsafe.arrayBaseOffset(boolean[].class);
    public static final int ARRAY_BOOLEAN_INDEX_SCALE = RAW.arrayIndexScale(boolean[].class);
    public static final int ARRAY_BYTE_BASE_OFFSET = theUnsafe.arrayBaseOffset(byte[].class);
    public static final int ARRAY_BYTE_INDEX_SCALE = RAW.arrayIndexScale(byte[].class);
    public static final int ARRAY_CHAR_BASE_OFFSET = theUnsafe.arrayBaseOffset(char[].class);
    public static final int ARRAY_CHAR_INDEX_SCALE = RAW.arrayIndexScale(char[].class);
    public static final int ARRAY_SHORT_BASE_OFFSET = theUnsafe.arrayBaseOffset(short[].class);
    public static final int ARRAY_SHORT_INDEX_SCALE = RAW.arrayIndexScale(short[].class);
    public static final int ARRAY_INT_BASE_OFFSET = theUnsafe.arrayBaseOffset(int[].class);
    public static final int ARRAY_INT_INDEX_SCALE = RAW.arrayIndexScale(int[].class);
    public static final int ARRAY_LONG_BASE_OFFSET = theUnsafe.arrayBaseOffset(long[].class);
    public static final int ARRAY_LONG_INDEX_SCALE = RAW.arrayIndexScale(long[].class);
    public static final int ARRAY_FLOAT_BASE_OFFSET = theUnsafe.arrayBaseOffset(float[].class);
    public static final int ARRAY_FLOAT_INDEX_SCALE = RAW.arrayIndexScale(float[].class);
    public static final int ARRAY_DOUBLE_BASE_OFFSET = theUnsafe.arrayBaseOffset(double[].class);
    public static final int ARRAY_DOUBLE_INDEX_SCALE = RAW.arrayIndexScale(double[].class);
    public static final int ARRAY_OBJECT_BASE_OFFSET = theUnsafe.arrayBaseOffset(Object[].class);
    public static final int ARRAY_OBJECT_INDEX_SCALE = RAW.arrayIndexScale(Object[].class);

    private Unsafe() {}

    public static Unsafe getUnsafe() {
        if (!Access.isLibrary(Access.caller(1))) throw new SecurityException("Unsafe");
        return theUnsafe;
    }

    public long objectFieldOffset(Field field) { return Places.offsetOf(field.declaration$(), false); }
    public long staticFieldOffset(Field field) { return Places.offsetOf(field.declaration$(), true); }
    public Object staticFieldBase(Field field) { return field.getDeclaringClass(); }
    public int arrayBaseOffset(Class<?> type) { return (int) RAW.arrayBaseOffset(Objects.requireNonNull(type)); }
    public int arrayIndexScale(Class<?> type) { return RAW.arrayIndexScale(Objects.requireNonNull(type)); }
    public int addressSize() { return ADDRESS_SIZE; }
    public int pageSize() { return RAW.pageSize(); }

    public Object allocateInstance(Class<?> type) throws InstantiationException {
        if (Modifier.isAbstract(type.getModifiers())) throw new InstantiationException(type.getName());
        if (!Access.mayAllocate(type)) throw Refusal.of("allocating the library's " + type + " with Unsafe");
        return RAW.allocateInstance(type);
    }

    public boolean shouldBeInitialized(Class<?> type) { return RAW.shouldBeInitialized(type); }
    public void ensureClassInitialized(Class<?> type) { RAW.ensureClassInitialized(Objects.requireNonNull(type)); }
    public void throwException(Throwable thrown) { RAW.throwException(thrown); }
    public void park(boolean isAbsolute, long time) { RAW.park(isAbsolute, time); }
    public void unpark(Object thread) { RAW.unpark(thread); }
    public void loadFence() { RAW.loadFence(); }
    public void storeFence() { RAW.storeFence(); }
    public void fullFence() { RAW.fullFence(); }
    public int getLoadAverage(double[] averages, int count) { return RAW.getLoadAverage(averages, count); }

    public long allocateMemory(long size) { return RAW.allocateMemory(size); }
    public long reallocateMemory(long address, long size) { return RAW.reallocateMemory(address, size); }
    public void freeMemory(long address) { RAW.freeMemory(address); }
    public void invokeCleaner(ByteBuffer buffer) { RAW.invokeCleaner(Objects.requireNonNull(buffer)); }
    public void setMemory(long address, long size, byte value) { RAW.setMemory(address, size, value); }
    public void setMemory(Object o, long at, long size, byte value) { RAW.setMemory(o, at, size, value); }
    public void copyMemory(long from, long to, long size) { RAW.copyMemory(from, to, size); }

    public void copyMemory(Object from, long at, Object to, long toAt, long size) {
        RAW.copyMemory(from, at, to, toAt, size);
    }

    public long getAddress(long address) { return getLong(address); }
    public void putAddress(long address, long x) { putLong(address, x); }

    public boolean getBoolean(Object o, long at) { return RAW.getBoolean(base(o, at), readable(o, at, 1)); }
    public void putBoolean(Object o, long at, boolean x) { RAW.putBoolean(base(o, at), writable(o, at, 1), x); }

    public boolean getBooleanVolatile(Object o, long at) {
        return RAW.getBooleanVolatile(base(o, at), readable(o, at, 1));
    }

    public void putBooleanVolatile(Object o, long at, boolean x) {
        RAW.putBooleanVolatile(base(o, at), writable(o, at, 1), x);
    }

    public byte getByte(Object o, long at) { return RAW.getByte(base(o, at), readable(o, at, 1)); }
    public void putByte(Object o, long at, byte x) { RAW.putByte(base(o, at), writable(o, at, 1), x); }
    public byte getByteVolatile(Object o, long at) { return RAW.getByteVolatile(base(o, at), readable(o, at, 1)); }
    public void putByteVolatile(Object o, long at, byte x) { RAW.putByteVolatile(base(o, at), writable(o, at, 1), x); }
    public byte getByte(long address) { return getByte(null, address); }
    public void putByte(long address, byte x) { putByte(null, address, x); }

    public char getChar(Object o, long at) { return RAW.getChar(base(o, at), readable(o, at, 2)); }
    public void putChar(Object o, long at, char x) { RAW.putChar(base(o, at), writable(o, at, 2), x); }

    public char getCharVolatile(Object o, long at) {
        return RAW.getCharVolatile(base(o, at), aligned(readable(o, at, 2), 2));
    }

    public void putCharVolatile(Object o, long at, char x) {
        RAW.putCharVolatile(base(o, at), aligned(writable(o, at, 2), 2), x);
    }

    public char getChar(long address) { return getChar(null, address); }
    public void putChar(long address, char x) { putChar(null, address, x); }

    public short getShort(Object o, long at) { return RAW.getShort(base(o, at), readable(o, at, 2)); }
    public void putShort(Object o, long at, short x) { RAW.putShort(base(o, at), writable(o, at, 2), x); }

    public short getShortVolatile(Object o, long at) {
        return RAW.getShortVolatile(base(o, at), aligned(readable(o, at, 2), 2));
    }

    public void putShortVolatile(Object o, long at, short x) {
        RAW.putShortVolatile(base(o, at), aligned(writable(o, at, 2), 2), x);
    }

    public short getShort(long address) { return getShort(null, address); }
    public void putShort(long address, short x) { putShort(null, address, x); }

    public int getInt(Object o, long at) { return RAW.getInt(base(o, at), readable(o, at, 4)); }
    public void putInt(Object o, long at, int x) { RAW.putInt(base(o, at), writable(o, at, 4), x); }

    public int getIntVolatile(Object o, long at) {
        return RAW.getIntVolatile(base(o, at), aligned(readable(o, at, 4), 4));
    }

    public void putIntVolatile(Object o, long at, int x) {
        RAW.putIntVolatile(base(o, at), aligned(writable(o, at, 4), 4), x);
    }

    public int getInt(long address) { return getInt(null, address); }
    public void putInt(long address, int x) { putInt(null, address, x); }
    public void putOrderedInt(Object o, long at, int x) { putIntVolatile(o, at, x); }

    public int getAndSetInt(Object o, long at, int x) {
        return RAW.getAndSetInt(base(o, at), aligned(writable(o, at, 4), 4), x);
    }

    public int getAndAddInt(Object o, long at, int x) {
        return RAW.getAndAddInt(base(o, at), aligned(writable(o, at, 4), 4), x);
    }

    public boolean compareAndSwapInt(Object o, long at, int expected, int x) {
        return RAW.compareAndSetInt(base(o, at), aligned(writable(o, at, 4), 4), expected, x);
    }

    public long getLong(Object o, long at) { return RAW.getLong(base(o, at), readable(o, at, 8)); }
    public void putLong(Object o, long at, long x) { RAW.putLong(base(o, at), writable(o, at, 8), x); }

    public long getLongVolatile(Object o, long at) {
        return RAW.getLongVolatile(base(o, at), aligned(readable(o, at, 8), 8));
    }

    public void putLongVolatile(Object o, long at, long x) {
        RAW.putLongVolatile(base(o, at), aligned(writable(o, at, 8), 8), x);
    }

    public long getLong(long address) { return getLong(null, address); }
    public void putLong(long address, long x) { putLong(null, address, x); }
    public void putOrderedLong(Object o, long at, long x) { putLongVolatile(o, at, x); }

    public long getAndSetLong(Object o, long at, long x) {
        return RAW.getAndSetLong(base(o, at), aligned(writable(o, at, 8), 8), x);
    }

    public long getAndAddLong(Object o, long at, long x) {
        return RAW.getAndAddLong(base(o, at), aligned(writable(o, at, 8), 8), x);
    }

    public boolean compareAndSwapLong(Object o, long at, long expected, long x) {
        return RAW.compareAndSetLong(base(o, at), aligned(writable(o, at, 8), 8), expected, x);
    }

    public float getFloat(Object o, long at) { return RAW.getFloat(base(o, at), readable(o, at, 4)); }
    public void putFloat(Object o, long at, float x) { RAW.putFloat(base(o, at), writable(o, at, 4), x); }

    public float getFloatVolatile(Object o, long at) {
        return RAW.getFloatVolatile(base(o, at), aligned(readable(o, at, 4), 4));
    }

    public void putFloatVolatile(Object o, long at, float x) {
        RAW.putFloatVolatile(base(o, at), aligned(writable(o, at, 4), 4), x);
    }

    public float getFloat(long address) { return getFloat(null, address); }
    public void putFloat(long address, float x) { putFloat(null, address, x); }

    public double getDouble(Object o, long at) { return RAW.getDouble(base(o, at), readable(o, at, 8)); }
    public void putDouble(Object o, long at, double x) { RAW.putDouble(base(o, at), writable(o, at, 8), x); }

    public double getDoubleVolatile(Object o, long at) {
        return RAW.getDoubleVolatile(base(o, at), aligned(readable(o, at, 8), 8));
    }

    public void putDoubleVolatile(Object o, long at, double x) {
        RAW.putDoubleVolatile(base(o, at), aligned(writable(o, at, 8), 8), x);
    }

    public double getDouble(long address) { return getDouble(null, address); }
    public void putDouble(long address, double x) { putDouble(null, address, x); }

    public Object getObject(Object o, long at) { return RAW.getReference(base(o, at), readable(o, at, REFERENCE)); }
    public void putObject(Object o, long at, Object x) { RAW.putReference(base(o, at), storable(o, at, x), x); }

    public Object getObjectVolatile(Object o, long at) {
        return RAW.getReferenceVolatile(base(o, at), readable(o, at, REFERENCE));
    }

    public void putObjectVolatile(Object o, long at, Object x) {
        RAW.putReferenceVolatile(base(o, at), storable(o, at, x), x);
    }

    public void putOrderedObject(Object o, long at, Object x) { putObjectVolatile(o, at, x); }

    public Object getAndSetObject(Object o, long at, Object x) {
        return RAW.getAndSetReference(base(o, at), storable(o, at, x), x);
    }

    public boolean compareAndSwapObject(Object o, long at, Object expected, Object x) {
        return RAW.compareAndSetReference(base(o, at), storable(o, at, x), expected, x);
    }
}
