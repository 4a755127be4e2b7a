package java.lang;

import java.lang.constant.Constable;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.util.Optional;

/** A boxed {@code byte}, and the operations on bytes. */
public final class Byte extends Number implements Comparable<Byte>, Constable {
    public static final byte MIN_VALUE = -128;
    public static final byte MAX_VALUE = 127;
    public static final int SIZE = 8;
    public static final int BYTES = 1;
    public static final Class<Byte> TYPE = Class.getPrimitiveClass("byte");

    private final byte value;

    public Byte(byte value) { this.value = value; }

    public Byte(String text) { this(parseByte(text)); }

    public static Byte valueOf(String text) { return valueOf(parseByte(text)); }

    public static Byte valueOf(String text, int radix) { return valueOf(parseByte(text, radix)); }

    public static Byte valueOf(byte value) { return ByteCache.cache[value + 128]; }

    private static final class ByteCache {
        static final Byte[] cache = new Byte[256];

        static {
            for (int i = 0; i < cache.length; i++) cache[i] = new Byte((byte) (i - 128));
        }
    }

    public static byte parseByte(String text) { return parseByte(text, 10); }

    public static byte parseByte(String text, int radix) {
        return (byte) IntegerParser.parseNarrow(text, radix, MAX_VALUE);
    }

    public static Byte decode(String text) { return valueOf((byte) IntegerParser.decodeNarrow(text, MAX_VALUE)); }

    public static String toString(byte value) { return Integer.toString(value); }

    public static int hashCode(byte value) { return value; }

    public static int compare(byte a, byte b) { return a - b; }

    public static int compareUnsigned(byte a, byte b) { return toUnsignedInt(a) - toUnsignedInt(b); }

    public static int toUnsignedInt(byte value) { return value & 0xff; }

    public static long toUnsignedLong(byte value) { return value & 0xff; }

    @Override
    public byte byteValue() { return value; }

    @Override
    public int intValue() { return value; }

    @Override
    public long longValue() { return value; }

    @Override
    public float floatValue() { return value; }

    @Override
    public double doubleValue() { return value; }

    @Override
    public String toString() { return toString(value); }

    @Override
    public int hashCode() { return hashCode(value); }

    @Override
    public boolean equals(Object other) { return other instanceof Byte box && value == box.value; }

    @Override
    public int compareTo(Byte anotherByte) { return compare(value, anotherByte.value); }

    @Override
    public Optional<DynamicConstantDesc<Byte>> describeConstable() {
        return Optional.of(DynamicConstantDesc.ofNamed(
                ConstantDescs.BSM_EXPLICIT_CAST, ConstantDescs.DEFAULT_NAME, ConstantDescs.CD_byte, (int) value));
    }
}
