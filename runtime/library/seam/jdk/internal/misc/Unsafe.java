package jdk.internal.misc;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import jdk.internal.access.SharedSecrets;
import jdk.internal.core.Threads;
import sun.nio.ch.DirectBuffer;

/**
 * What the JDK's classes use to reach into objects and arrays. With a null object, an offset is
 * an address. A member whose name
 * ends in {@code $overload} is linked without that ending: it has the type that JDK 17 and 21 expect.
 */
public final class Unsafe extends OffHeap {
    public static final int ADDRESS_SIZE = 8;
    public static final long ARRAY_BOOLEAN_BASE_OFFSET = 12;
    public static final int ARRAY_BOOLEAN_BASE_OFFSET$overload = 12;
    public static final int ARRAY_BOOLEAN_INDEX_SCALE = 1;
    public static final long ARRAY_BYTE_BASE_OFFSET = 12;
    public static final int ARRAY_BYTE_BASE_OFFSET$overload = 12;
    public static final int ARRAY_BYTE_INDEX_SCALE = 1;
    public static final long ARRAY_CHAR_BASE_OFFSET = 12;
    public static final int ARRAY_CHAR_BASE_OFFSET$overload = 12;
    public static final int ARRAY_CHAR_INDEX_SCALE = 2;
    public static final long ARRAY_SHORT_BASE_OFFSET = 12;
    public static final int ARRAY_SHORT_BASE_OFFSET$overload = 12;
    public static final int ARRAY_SHORT_INDEX_SCALE = 2;
    public static final long ARRAY_INT_BASE_OFFSET = 12;
    public static final int ARRAY_INT_BASE_OFFSET$overload = 12;
    public static final int ARRAY_INT_INDEX_SCALE = 4;
    public static final long ARRAY_LONG_BASE_OFFSET = 16;
    public static final int ARRAY_LONG_BASE_OFFSET$overload = 16;
    public static final int ARRAY_LONG_INDEX_SCALE = 8;
    public static final long ARRAY_FLOAT_BASE_OFFSET = 12;
    public static final int ARRAY_FLOAT_BASE_OFFSET$overload = 12;
    public static final int ARRAY_FLOAT_INDEX_SCALE = 4;
    public static final long ARRAY_DOUBLE_BASE_OFFSET = 16;
    public static final int ARRAY_DOUBLE_BASE_OFFSET$overload = 16;
    public static final int ARRAY_DOUBLE_INDEX_SCALE = 8;
    public static final long ARRAY_OBJECT_BASE_OFFSET = 12;
    public static final int ARRAY_OBJECT_BASE_OFFSET$overload = 12;
    public static final int ARRAY_OBJECT_INDEX_SCALE = 4;

    private static final Unsafe INSTANCE = new Unsafe();

    private Unsafe() {}

    public static Unsafe getUnsafe() { return INSTANCE; }

    public native long objectFieldOffset(Class<?> holder, String name);

    /** Field updaters rely on this check: a static field's address is no offset into an object. */
    public long objectFieldOffset(Field field) {
        if (Modifier.isStatic(field.getModifiers())) throw new IllegalArgumentException();
        return field.declaration$().writableOffset();
    }

    public Object staticFieldBase(Field field) { return null; }

    public long staticFieldOffset(Field field) { return field.declaration$().writableOffset(); }

    public long arrayBaseOffset(Class<?> arrayType) {
        return arrayIndexScale(arrayType) == Long.BYTES ? ARRAY_LONG_BASE_OFFSET : ARRAY_INT_BASE_OFFSET;
    }

    public int arrayBaseOffset$overload(Class<?> arrayType) { return (int) arrayBaseOffset(arrayType); }

    public native int arrayIndexScale(Class<?> arrayType);

    public native Object allocateInstance(Class<?> type) throws InstantiationException;

    public Object allocateUninitializedArray(Class<?> component, int length) {
        return component == byte.class ? new byte[length] : Array.newInstance(component, length);
    }

    public native void ensureClassInitialized(Class<?> type);

    public native void throwException(Throwable thrown);

    public boolean isBigEndian() { return false; }

    public boolean unalignedAccess() { return true; }

    public int addressSize() { return ADDRESS_SIZE; }

    public int pageSize() { return 4096; }

    public boolean isWritebackEnabled() { return false; }
    public int getLoadAverage(double[] averages, int count) { return -1; }
    public boolean shouldBeInitialized(Class<?> type) { return true; }

    public void copyMemory(long from, long to, long size) { copyMemory(null, from, null, to, size); }
    public void setMemory(long address, long size, byte value) { setMemory(null, address, size, value); }

    public long reallocateMemory(long address, long size) {
        long block = address == 0 ? 0 : blockAt(address);
        if (block >>> 32 != address) throw notAllocated(address);
        long moved = allocateMemory(size);
        copyMemory(address, moved, Math.min(size, (block & 0xffff_ffffL) - address));
        freeMemory(address);
        return moved;
    }

    public void invokeCleaner(ByteBuffer buffer) {
        if (!(buffer instanceof DirectBuffer direct)) throw new IllegalArgumentException("buffer is non-direct");
        if (direct.attachment() != null) throw new IllegalArgumentException("duplicate or slice");
        if (direct.cleaner() != null) direct.cleaner().clean();
    }

    /** Parks for a number of nanoseconds, with 0 for no limit, or until a millisecond of the epoch. */
    public void park(boolean isAbsolute, long time) {
        if (isAbsolute) {
            long now = System.currentTimeMillis();
            Threads.park(time <= now ? 0 : Threads.toNanos(time - now, 0));
        } else {
            Threads.park(time == 0 ? Threads.FOREVER : Math.max(time, 0));
        }
    }

    public void unpark(Object thread) {
        if (!(thread instanceof Thread target)) return;
        if (target.isVirtual()) {
            SharedSecrets.getJavaLangAccess().unparkVirtualThread(target);
        } else {
            Threads.unpark(target.threadId());
        }
    }

    public char getCharUnaligned(Object o, long at) { return Raw.getChar(o, at); }
    public void putCharUnaligned(Object o, long at, char x) { Raw.putChar(o, at, x); }
    public char getCharUnaligned(Object o, long at, boolean bigEndian) {
        return bigEndian ? Character.reverseBytes(Raw.getChar(o, at)) : Raw.getChar(o, at);
    }
    public void putCharUnaligned(Object o, long at, char x, boolean bigEndian) {
        Raw.putChar(o, at, bigEndian ? Character.reverseBytes(x) : x);
    }

    public short getShortUnaligned(Object o, long at) { return Raw.getShort(o, at); }
    public void putShortUnaligned(Object o, long at, short x) { Raw.putShort(o, at, x); }
    public short getShortUnaligned(Object o, long at, boolean bigEndian) {
        return bigEndian ? Short.reverseBytes(Raw.getShort(o, at)) : Raw.getShort(o, at);
    }
    public void putShortUnaligned(Object o, long at, short x, boolean bigEndian) {
        Raw.putShort(o, at, bigEndian ? Short.reverseBytes(x) : x);
    }

    public int getIntUnaligned(Object o, long at) { return Raw.getInt(o, at); }
    public void putIntUnaligned(Object o, long at, int x) { Raw.putInt(o, at, x); }
    public int getIntUnaligned(Object o, long at, boolean bigEndian) {
        return bigEndian ? Integer.reverseBytes(Raw.getInt(o, at)) : Raw.getInt(o, at);
    }
    public void putIntUnaligned(Object o, long at, int x, boolean bigEndian) {
        Raw.putInt(o, at, bigEndian ? Integer.reverseBytes(x) : x);
    }

    public long getLongUnaligned(Object o, long at) { return Raw.getLong(o, at); }
    public void putLongUnaligned(Object o, long at, long x) { Raw.putLong(o, at, x); }
    public long getLongUnaligned(Object o, long at, boolean bigEndian) {
        return bigEndian ? Long.reverseBytes(Raw.getLong(o, at)) : Raw.getLong(o, at);
    }
    public void putLongUnaligned(Object o, long at, long x, boolean bigEndian) {
        Raw.putLong(o, at, bigEndian ? Long.reverseBytes(x) : x);
    }

    /** Copies between arrays of numbers and allocated memory. */
    public native void copyMemory(Object from, long fromOffset, Object to, long toOffset, long size);

    /** The same, and reverses the bytes of each unit. */
    public void copySwapMemory(Object from, long fromOffset, Object to, long toOffset, long size, long unit) {
        copyMemory(from, fromOffset, to, toOffset, size);
        for (long start = toOffset; start < toOffset + size; start += unit) {
            for (long low = start, high = start + unit - 1; low < high; low++, high--) {
                byte first = Raw.getByte(to, low);
                Raw.putByte(to, low, Raw.getByte(to, high));
                Raw.putByte(to, high, first);
            }
        }
    }

    /** Fills part of an array of numbers, or of allocated memory. */
    public native void setMemory(Object array, long offset, long size, byte value);
}
