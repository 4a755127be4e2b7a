package java.lang;

import java.lang.constant.Constable;
import java.lang.constant.ConstantDesc;
import java.lang.invoke.MethodHandles;
import java.util.Optional;

/** A boxed {@code float}, and the operations on floats. */
public final class Float extends Number implements Comparable<Float>, Constable, ConstantDesc {
    public static final float MIN_VALUE = 0x1p-149f;
    public static final float MAX_VALUE = 0x1.fffffep127f;
    public static final float MIN_NORMAL = 0x1p-126f;
    public static final float POSITIVE_INFINITY = 1.0f / 0.0f;
    public static final float NEGATIVE_INFINITY = -1.0f / 0.0f;
    public static final float NaN = 0.0f / 0.0f;
    public static final int PRECISION = 24;
    public static final int MAX_EXPONENT = 127;
    public static final int MIN_EXPONENT = -126;
    public static final int SIZE = 32;
    public static final int BYTES = 4;
    public static final Class<Float> TYPE = Class.getPrimitiveClass("float");

    private final float value;

    public Float(float value) { this.value = value; }

    public Float(double value) { this((float) value); }

    public Float(String text) { this(parseFloat(text)); }

    public static Float valueOf(String text) { return valueOf(parseFloat(text)); }

    public static Float valueOf(float value) { return new Float(value); }

    public static float parseFloat(String text) { return (float) FloatText.parse(text, true); }

    public static String toString(float value) { return FloatText.decimal(value); }

    public static String toHexString(float value) { return FloatText.hexadecimal(value, MIN_EXPONENT); }

    public static boolean isNaN(float value) { return value != value; }

    public static boolean isInfinite(float value) { return Math.abs(value) == POSITIVE_INFINITY; }

    public static boolean isFinite(float value) { return Math.abs(value) < POSITIVE_INFINITY; }

    public static native int floatToRawIntBits(float value);

    public static native float intBitsToFloat(int bits);

    public static int floatToIntBits(float value) { return value == value ? floatToRawIntBits(value) : 0x7fc0_0000; }

    public static int hashCode(float value) { return Integer.hashCode(floatToIntBits(value)); }

    public static int compare(float a, float b) {
        return a < b ? -1 : a > b ? 1 : Integer.compare(floatToIntBits(a), floatToIntBits(b));
    }

    public static float sum(float a, float b) { return a + b; }

    public static float max(float a, float b) { return Math.max(a, b); }

    public static float min(float a, float b) { return Math.min(a, b); }

    public static float float16ToFloat(short half) {
        int exponent = half >> 10 & 0x1f;
        int fraction = half & 0x3ff;
        if (exponent == 0x1f) return intBitsToFloat(half & Integer.MIN_VALUE | 0x7f80_0000 | fraction << 13);
        float magnitude = exponent == 0 ? fraction * 0x1p-24f : Math.scalb((float) (0x400 | fraction), exponent - 25);
        return half < 0 ? -magnitude : magnitude;
    }

    public static short floatToFloat16(float value) {
        int bits = floatToRawIntBits(value);
        int sign = bits >> 16 & 0x8000;
        if (value != value) return (short) (sign | 0x7e00 | bits >> 13 & 0x3ff);
        int exponent = Math.max(Math.getExponent(value), -14);
        if (exponent > 15) return (short) (sign | 0x7c00);
        // The leading one of the significand, and a carry from rounding, add to the exponent.
        int significand = (int) Math.rint(Math.scalb((double) Math.abs(value), 10 - exponent));
        return (short) (sign | (exponent + 14 << 10) + significand);
    }

    public boolean isNaN() { return isNaN(value); }

    public boolean isInfinite() { return isInfinite(value); }

    @Override
    public int intValue() { return (int) value; }

    @Override
    public long longValue() { return (long) value; }

    @Override
    public float floatValue() { return value; }

    @Override
    public double doubleValue() { return value; }

    @Override
    public String toString() { return toString(value); }

    @Override
    public int hashCode() { return hashCode(value); }

    @Override
    public boolean equals(Object other) { return other instanceof Float box && compare(value, box.value) == 0; }

    @Override
    public int compareTo(Float anotherFloat) { return compare(value, anotherFloat.value); }

    @Override
    public Optional<Float> describeConstable() { return Optional.of(this); }

    @Override
    public Float resolveConstantDesc(MethodHandles.Lookup lookup) { return this; }
}
