package jdk.internal.misc;

/** The part of {@link Unsafe} for memory outside the heap. That holds only numbers, and lies apart from the host's. */
abstract class OffHeap extends OrderedAccess {
    /** Counts the blocks that were freed, so that whoever remembers a block can tell that it may be gone. */
    private static volatile int releases;

    /** 0 if there is no room. */
    private static native long allocate(long size);

    private static native boolean release(long address);

    /** The block that holds an address: its start in the high half, and its end in the low one. 0 if there is none. */
    public static native long blockAt(long address);

    public static int releases() { return releases; }

    static IllegalArgumentException notAllocated(long address) {
        return new IllegalArgumentException("no memory was allocated at " + address);
    }

    public final long allocateMemory(long size) {
        if (size < 0) throw new IllegalArgumentException();
        long address = size == 0 ? 0 : allocate(size);
        if (address == 0 && size != 0) throw new OutOfMemoryError("Unable to allocate " + size + " bytes");
        return address;
    }

    public final void freeMemory(long address) {
        if (address != 0 && !release(address)) throw notAllocated(address);
        synchronized (OffHeap.class) {
            releases++;
        }
    }

    public final byte getByte(long address) { return Raw.getByte(null, address); }
    public final void putByte(long address, byte x) { Raw.putByte(null, address, x); }
    public final char getChar(long address) { return Raw.getChar(null, address); }
    public final void putChar(long address, char x) { Raw.putChar(null, address, x); }
    public final short getShort(long address) { return Raw.getShort(null, address); }
    public final void putShort(long address, short x) { Raw.putShort(null, address, x); }
    public final int getInt(long address) { return Raw.getInt(null, address); }
    public final void putInt(long address, int x) { Raw.putInt(null, address, x); }
    public final long getLong(long address) { return Raw.getLong(null, address); }
    public final void putLong(long address, long x) { Raw.putLong(null, address, x); }
    public final float getFloat(long address) { return Raw.getFloat(null, address); }
    public final void putFloat(long address, float x) { Raw.putFloat(null, address, x); }
    public final double getDouble(long address) { return Raw.getDouble(null, address); }
    public final void putDouble(long address, double x) { Raw.putDouble(null, address, x); }
    public final long getAddress(long address) { return getLong(address); }
    public final void putAddress(long address, long x) { putLong(address, x); }
}
