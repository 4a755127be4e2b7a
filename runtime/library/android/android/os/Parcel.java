package android.os;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Plain values in Android's layout: little-endian, and padded to four bytes. A read past the end gives 0 or null. */
public final class Parcel {
    private ByteBuffer data = ByteBuffer.allocate(0);

    private Parcel() {}

    public static Parcel obtain() { return new Parcel(); }
    public void recycle() { data = ByteBuffer.allocate(0); }
    public int dataSize() { return data.limit(); }
    public int dataPosition() { return data.position(); }
    public int dataAvail() { return data.remaining(); }
    public void setDataPosition(int position) { data.position(position); }
    public byte[] marshall() { return Arrays.copyOf(data.array(), data.limit()); }

    public void unmarshall(byte[] bytes, int offset, int length) {
        data = ByteBuffer.wrap(Arrays.copyOfRange(bytes, offset, offset + length)).position(length);
    }

    public void writeInt(int value) { room(4).putInt(value); }
    public void writeLong(long value) { room(8).putLong(value); }
    public void writeFloat(float value) { room(4).putFloat(value); }
    public void writeDouble(double value) { room(8).putDouble(value); }
    public void writeByte(byte value) { writeInt(value); }
    public void writeBoolean(boolean value) { writeInt(value ? 1 : 0); }

    public void writeString(String text) {
        writeInt(text == null ? -1 : text.length());
        if (text != null) room(2 * text.length() + 2).asCharBuffer().put(text);
    }

    public void writeByteArray(byte[] bytes) {
        writeInt(bytes == null ? -1 : bytes.length);
        if (bytes != null) room(bytes.length).put(bytes);
    }

    public int readInt() { return data.remaining() < 4 ? 0 : next(4).getInt(); }
    public long readLong() { return data.remaining() < 8 ? 0 : next(8).getLong(); }
    public float readFloat() { return Float.intBitsToFloat(readInt()); }
    public double readDouble() { return Double.longBitsToDouble(readLong()); }
    public byte readByte() { return (byte) readInt(); }
    public boolean readBoolean() { return readInt() != 0; }

    public String readString() {
        int length = readInt();
        if (length < 0 || length >= data.remaining() / 2) return null;
        return next(2 * length + 2).asCharBuffer().limit(length).toString();
    }

    public byte[] createByteArray() {
        int length = data.remaining() < 4 ? -1 : readInt();
        if (length < 0 || length > data.remaining()) return null;
        byte[] bytes = new byte[length];
        next(length).get(bytes);
        return bytes;
    }

    /** Cleared space for a value. */
    private ByteBuffer room(int length) {
        int start = data.position(), end = start + padded(length), size = Math.max(end, data.limit());
        if (end > data.capacity()) data = ByteBuffer.wrap(Arrays.copyOf(data.array(), 2 * end)).position(start);
        Arrays.fill(data.limit(size).array(), start, end, (byte) 0);
        return next(length);
    }

    private ByteBuffer next(int length) {
        ByteBuffer value = data.slice(data.position(), length).order(ByteOrder.LITTLE_ENDIAN);
        data.position(Math.min(data.position() + padded(length), data.limit()));
        return value;
    }

    private static int padded(int length) { return length + 3 & ~3; }
}
