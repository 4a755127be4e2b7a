package java.lang;

import java.lang.constant.Constable;
import java.lang.constant.ConstantDesc;
import java.lang.invoke.MethodHandles;
import java.util.Optional;

/** A boxed {@code long}, and the operations on longs. */
public final class Long extends Number implements Comparable<Long>, Constable, ConstantDesc {
    public static final long MIN_VALUE = 0x8000_0000_0000_0000L;
    public static final long MAX_VALUE = 0x7fff_ffff_ffff_ffffL;
    public static final int SIZE = 64;
    public static final int BYTES = 8;
    public static final Class<Long> TYPE = Class.getPrimitiveClass("long");

    private final long value;

    public Long(long value) { this.value = value; }

    public Long(String text) { this(parseLong(text)); }

    public static Long valueOf(String text) { return valueOf(parseLong(text)); }

    public static Long valueOf(String text, int radix) { return valueOf(parseLong(text, radix)); }

    public static Long valueOf(long value) {
        return value >= -128 && value <= 127 ? LongCache.cache[(int) value + 128] : new Long(value);
    }

    private static final class LongCache {
        static final Long[] cache = new Long[256];

        static {
            for (int i = 0; i < cache.length; i++) cache[i] = new Long(i - 128);
        }
    }

    public static long parseLong(String text) { return parseLong(text, 10); }

    public static long parseLong(String text, int radix) { return IntegerParser.parse(text, radix, MAX_VALUE); }

    public static long parseLong(CharSequence text, int begin, int end, int radix) {
        return IntegerParser.parse(text, begin, end, radix, MAX_VALUE);
    }

    public static long parseUnsignedLong(String text) { return parseUnsignedLong(text, 10); }

    public static long parseUnsignedLong(String text, int radix) {
        return IntegerParser.parseUnsigned(text, radix, -1L);
    }

    public static long parseUnsignedLong(CharSequence text, int begin, int end, int radix) {
        return parseUnsignedLong(IntegerParser.range(text, begin, end), radix);
    }

    public static Long decode(String text) { return valueOf(IntegerParser.decode(text, MAX_VALUE)); }

    public static Long getLong(String property) { return getLong(property, null); }

    public static Long getLong(String property, long fallback) { return getLong(property, valueOf(fallback)); }

    public static Long getLong(String property, Long fallback) {
        String text = SystemProperties.getIfNamed(property);
        try {
            return text == null ? fallback : decode(text);
        } catch (NumberFormatException notANumber) {
            return fallback;
        }
    }

    public static String toString(long value) { return IntegerText.decimal(value); }

    public static String toString(long value, int radix) { return IntegerText.signed(value, radix); }

    public static String toUnsignedString(long value) { return toUnsignedString(value, 10); }

    public static String toUnsignedString(long value, int radix) { return IntegerText.unsigned(value, radix); }

    public static String toHexString(long value) { return IntegerText.bitGroups(value, 4); }

    public static String toOctalString(long value) { return IntegerText.bitGroups(value, 3); }

    public static String toBinaryString(long value) { return IntegerText.bitGroups(value, 1); }

    public static int hashCode(long value) { return (int) (value ^ value >>> 32); }

    public static int compare(long a, long b) { return a < b ? -1 : a == b ? 0 : 1; }

    public static int compareUnsigned(long a, long b) { return compare(a ^ MIN_VALUE, b ^ MIN_VALUE); }

    public static int signum(long value) { return (int) (value >> 63 | -value >>> 63); }

    public static long sum(long a, long b) { return a + b; }

    public static long max(long a, long b) { return Math.max(a, b); }

    public static long min(long a, long b) { return Math.min(a, b); }

    public static long highestOneBit(long value) { return value & MIN_VALUE >>> numberOfLeadingZeros(value); }

    public static long lowestOneBit(long value) { return value & -value; }

    public static int numberOfTrailingZeros(long value) { return bitCount(lowestOneBit(value) - 1); }

    public static long rotateLeft(long value, int distance) { return value << distance | value >>> -distance; }

    public static long rotateRight(long value, int distance) { return value >>> distance | value << -distance; }

    public static long divideUnsigned(long a, long b) {
        if (b < 0) return compareUnsigned(a, b) >= 0 ? 1 : 0;
        // Halving the dividend makes it signed, and leaves the quotient short by at most one.
        long estimate = (a >>> 1) / b << 1;
        return compareUnsigned(a - estimate * b, b) >= 0 ? estimate + 1 : estimate;
    }

    public static long remainderUnsigned(long a, long b) { return a - divideUnsigned(a, b) * b; }

    public static int numberOfLeadingZeros(long value) {
        for (int shift = 1; shift < SIZE; shift *= 2) value |= value >>> shift;
        return bitCount(~value);
    }

    public static int bitCount(long value) {
        long pairs = value - (value >>> 1 & 0x5555_5555_5555_5555L);
        long nibbles = (pairs & 0x3333_3333_3333_3333L) + (pairs >>> 2 & 0x3333_3333_3333_3333L);
        long bytes = nibbles + (nibbles >>> 4) & 0x0f0f_0f0f_0f0f_0f0fL;
        return (int) (bytes * 0x0101_0101_0101_0101L >>> 56);
    }

    public static long reverse(long value) {
        value = swapGroups(value, 1, 0x5555_5555_5555_5555L);
        value = swapGroups(value, 2, 0x3333_3333_3333_3333L);
        return reverseBytes(swapGroups(value, 4, 0x0f0f_0f0f_0f0f_0f0fL));
    }

    public static long reverseBytes(long value) {
        value = swapGroups(value, 8, 0x00ff_00ff_00ff_00ffL);
        return rotateLeft(swapGroups(value, 16, 0x0000_ffff_0000_ffffL), 32);
    }

    private static long swapGroups(long value, int width, long lower) {
        return (value & lower) << width | value >>> width & lower;
    }

    public static long compress(long value, long mask) {
        long result = 0;
        for (long bit = 1; mask != 0; mask &= mask - 1, bit <<= 1) {
            if ((value & lowestOneBit(mask)) != 0) result |= bit;
        }
        return result;
    }

    public static long expand(long value, long mask) {
        long result = 0;
        for (; mask != 0; mask &= mask - 1, value >>>= 1) result |= lowestOneBit(mask) & -(value & 1);
        return result;
    }

    @Override
    public int intValue() { return (int) value; }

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
    public boolean equals(Object other) { return other instanceof Long box && value == box.value; }

    @Override
    public int compareTo(Long anotherLong) { return compare(value, anotherLong.value); }

    @Override
    public Optional<Long> describeConstable() { return Optional.of(this); }

    @Override
    public Long resolveConstantDesc(MethodHandles.Lookup lookup) { return this; }
}
