package java.lang;

import java.lang.constant.Constable;
import java.lang.constant.ConstantDesc;
import java.lang.invoke.MethodHandles;
import java.util.Optional;

/** A boxed {@code double}, and the operations on doubles. */
public final class Double extends Number implements Comparable<Double>, Constable, ConstantDesc {
    public static final double MIN_VALUE = 0x1p-1074;
    public static final double MAX_VALUE = 0x1.fffffffffffffp1023;
    public static final double MIN_NORMAL = 0x1p-1022;
    public static final double POSITIVE_INFINITY = 1.0 / 0.0;
    public static final double NEGATIVE_INFINITY = -1.0 / 0.0;
    public static final double NaN = 0.0 / 0.0;
    public static final int PRECISION = 53;
    public static final int MAX_EXPONENT = 1023;
    public static final int MIN_EXPONENT = -1022;
    public static final int SIZE = 64;
    public static final int BYTES = 8;
    public static final Class<Double> TYPE = Class.getPrimitiveClass("double");

    private final double value;

    public Double(double value) { this.value = value; }

    public Double(String text) { this(parseDouble(text)); }

    public static Double valueOf(String text) { return valueOf(parseDouble(text)); }

    public static Double valueOf(double value) { return new Double(value); }

    public static double parseDouble(String text) { return FloatText.parse(text, false); }

    public static String toString(double value) { return FloatText.decimal(value); }

    public static String toHexString(double value) { return FloatText.hexadecimal(value, MIN_EXPONENT); }

    public static boolean isNaN(double value) { return value != value; }

    public static boolean isInfinite(double value) { return Math.abs(value) == POSITIVE_INFINITY; }

    public static boolean isFinite(double value) { return Math.abs(value) < POSITIVE_INFINITY; }

    public static native long doubleToRawLongBits(double value);

    public static native double longBitsToDouble(long bits);

    public static long doubleToLongBits(double value) {
        return value == value ? doubleToRawLongBits(value) : 0x7ff8_0000_0000_0000L;
    }

    public static int hashCode(double value) { return Long.hashCode(doubleToLongBits(value)); }

    public static int compare(double a, double b) {
        return a < b ? -1 : a > b ? 1 : Long.compare(doubleToLongBits(a), doubleToLongBits(b));
    }

    public static double sum(double a, double b) { return a + b; }

    public static double max(double a, double b) { return Math.max(a, b); }

    public static double min(double a, double b) { return Math.min(a, b); }

    public boolean isNaN() { return isNaN(value); }

    public boolean isInfinite() { return isInfinite(value); }

    @Override
    public int intValue() { return (int) value; }

    @Override
    public long longValue() { return (long) value; }

    @Override
    public float floatValue() { return (float) value; }

    @Override
    public double doubleValue() { return value; }

    @Override
    public String toString() { return toString(value); }

    @Override
    public int hashCode() { return hashCode(value); }

    @Override
    public boolean equals(Object other) { return other instanceof Double box && compare(value, box.value) == 0; }

    @Override
    public int compareTo(Double anotherDouble) { return compare(value, anotherDouble.value); }

    @Override
    public Optional<Double> describeConstable() { return Optional.of(this); }

    @Override
    public Double resolveConstantDesc(MethodHandles.Lookup lookup) { return this; }
}
