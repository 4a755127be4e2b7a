package java.lang;

import java.lang.constant.Constable;
import java.lang.constant.ConstantDesc;
import java.lang.invoke.MethodHandles;
import java.util.Optional;

/** A boxed {@code int}, and the operations on ints. */
public final class Integer extends Number implements Comparable<Integer>, Constable, ConstantDesc {
    public static final int MIN_VALUE = 0x8000_0000;
    public static final int MAX_VALUE = 0x7fff_ffff;
    public static final int SIZE = 32;
    public static final int BYTES = 4;
    public static final Class<Integer> TYPE = Class.getPrimitiveClass("int");

    private final int value;

    public Integer(int value) { this.value = value; }

    public Integer(String text) { this(parseInt(text)); }

    public static Integer valueOf(String text) { return valueOf(parseInt(text)); }

    public static Integer valueOf(String text, int radix) { return valueOf(parseInt(text, radix)); }

    public static Integer valueOf(int value) {
        return value >= -128 && value <= 127 ? IntegerCache.cache[value + 128] : new Integer(value);
    }

    private static final class IntegerCache {
        static final Integer[] cache = new Integer[256];

        static {
            for (int i = 0; i < cache.length; i++) cache[i] = new Integer(i - 128);
        }
    }

    public static int parseInt(String text) { return parseInt(text, 10); }

    public static int parseInt(String text, int radix) { return (int) IntegerParser.parse(text, radix, MAX_VALUE); }

    public static int parseInt(CharSequence text, int begin, int end, int radix) {
        return (int) IntegerParser.parse(text, begin, end, radix, MAX_VALUE);
    }

    public static int parseUnsignedInt(String text) { return parseUnsignedInt(text, 10); }

    public static int parseUnsignedInt(String text, int radix) {
        return (int) IntegerParser.parseUnsigned(text, radix, 0xffff_ffffL);
    }

    public static int parseUnsignedInt(CharSequence text, int begin, int end, int radix) {
        return parseUnsignedInt(IntegerParser.range(text, begin, end), radix);
    }

    public static Integer decode(String text) { return valueOf((int) IntegerParser.decode(text, MAX_VALUE)); }

    public static Integer getInteger(String property) { return getInteger(property, null); }

    public static Integer getInteger(String property, int fallback) { return getInteger(property, valueOf(fallback)); }

    public static Integer getInteger(String property, Integer fallback) {
        String text = SystemProperties.getIfNamed(property);
        try {
            return text == null ? fallback : decode(text);
        } catch (NumberFormatException notANumber) {
            return fallback;
        }
    }

    public static String toString(int value) { return IntegerText.decimal(value); }

    public static String toString(int value, int radix) { return IntegerText.signed(value, radix); }

    public static String toUnsignedString(int value) { return toUnsignedString(value, 10); }

    public static String toUnsignedString(int value, int radix) {
        return IntegerText.unsigned(toUnsignedLong(value), radix);
    }

    public static String toHexString(int value) { return IntegerText.bitGroups(toUnsignedLong(value), 4); }

    public static String toOctalString(int value) { return IntegerText.bitGroups(toUnsignedLong(value), 3); }

    public static String toBinaryString(int value) { return IntegerText.bitGroups(toUnsignedLong(value), 1); }

    public static int hashCode(int value) { return value; }

    public static int compare(int a, int b) { return a < b ? -1 : a == b ? 0 : 1; }

    public static int compareUnsigned(int a, int b) { return compare(a ^ MIN_VALUE, b ^ MIN_VALUE); }

    public static int signum(int value) { return value >> 31 | -value >>> 31; }

    public static int sum(int a, int b) { return a + b; }

    public static int max(int a, int b) { return Math.max(a, b); }

    public static int min(int a, int b) { return Math.min(a, b); }

    public static int highestOneBit(int value) { return value & MIN_VALUE >>> numberOfLeadingZeros(value); }

    public static int lowestOneBit(int value) { return value & -value; }

    public static int numberOfTrailingZeros(int value) { return bitCount(lowestOneBit(value) - 1); }

    public static int rotateLeft(int value, int distance) { return value << distance | value >>> -distance; }

    public static int rotateRight(int value, int distance) { return value >>> distance | value << -distance; }

    public static long toUnsignedLong(int value) { return value & 0xffff_ffffL; }

    public static int divideUnsigned(int a, int b) { return (int) (toUnsignedLong(a) / toUnsignedLong(b)); }

    public static int remainderUnsigned(int a, int b) { return (int) (toUnsignedLong(a) % toUnsignedLong(b)); }

    public static int numberOfLeadingZeros(int value) {
        return Long.numberOfLeadingZeros(toUnsignedLong(value)) - SIZE;
    }

    public static int bitCount(int value) { return Long.bitCount(toUnsignedLong(value)); }

    public static int reverse(int value) { return (int) (Long.reverse(value) >>> SIZE); }

    public static int reverseBytes(int value) {
        return rotateLeft(value, 8) & 0x00ff_00ff | rotateRight(value, 8) & 0xff00_ff00;
    }

    public static int compress(int value, int mask) { return (int) Long.compress(value, toUnsignedLong(mask)); }

    public static int expand(int value, int mask) { return (int) Long.expand(value, toUnsignedLong(mask)); }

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
    public boolean equals(Object other) { return other instanceof Integer box && value == box.value; }

    @Override
    public int compareTo(Integer anotherInteger) { return compare(value, anotherInteger.value); }

    @Override
    public Optional<Integer> describeConstable() { return Optional.of(this); }

    @Override
    public Integer resolveConstantDesc(MethodHandles.Lookup lookup) { return this; }
}
