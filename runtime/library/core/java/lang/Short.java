package java.lang;

import java.lang.constant.Constable;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.util.Optional;

/** A boxed {@code short}, and the operations on shorts. */
public final class Short extends Number implements Comparable<Short>, Constable {
    public static final short MIN_VALUE = -32768;
    public static final short MAX_VALUE = 32767;
    public static final int SIZE = 16;
    public static final int BYTES = 2;
    public static final Class<Short> TYPE = Class.getPrimitiveClass("short");

    private final short value;

    public Short(short value) { this.value = value; }

    public Short(String text) { this(parseShort(text)); }

    public static Short valueOf(String text) { return valueOf(parseShort(text)); }

    public static Short valueOf(String text, int radix) { return valueOf(parseShort(text, radix)); }

    public static Short valueOf(short value) {
        return value >= -128 && value <= 127 ? ShortCache.cache[value + 128] : new Short(value);
    }

    private static final class ShortCache {
        static final Short[] cache = new Short[256];

        static {
            for (int i = 0; i < cache.length; i++) cache[i] = new Short((short) (i - 128));
        }
    }

    public static short parseShort(String text) { return parseShort(text, 10); }

    public static short parseShort(String text, int radix) {
        return (short) IntegerParser.parseNarrow(text, radix, MAX_VALUE);
    }

    public static Short decode(String text) { return valueOf((short) IntegerParser.decodeNarrow(text, MAX_VALUE)); }

    public static String toString(short value) { return Integer.toString(value); }

    public static int hashCode(short value) { return value; }

    public static int compare(short a, short b) { return a - b; }

    public static int compareUnsigned(short a, short b) { return toUnsignedInt(a) - toUnsignedInt(b); }

    public static int toUnsignedInt(short value) { return value & 0xffff; }

    public static long toUnsignedLong(short value) { return value & 0xffff; }

    public static short reverseBytes(short value) { return (short) (value << 8 | value >> 8 & 0xff); }

    @Override
    public short shortValue() { return value; }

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
    public boolean equals(Object other) { return other instanceof Short box && value == box.value; }

    @Override
    public int compareTo(Short anotherShort) { return compare(value, anotherShort.value); }

    @Override
    public Optional<DynamicConstantDesc<Short>> describeConstable() {
        return Optional.of(DynamicConstantDesc.ofNamed(
                ConstantDescs.BSM_EXPLICIT_CAST, ConstantDescs.DEFAULT_NAME, ConstantDescs.CD_short, (int) value));
    }
}
