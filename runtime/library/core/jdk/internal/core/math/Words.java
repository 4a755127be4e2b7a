package jdk.internal.core.math;

/**
 * The halves of a double. {@code StrictMath} is specified by the results of the fdlibm algorithms, which choose their
 * ranges by the high half; this package keeps their constants and the order of their operations.
 */
final class Words {
    static final int INFINITY = 0x7ff0_0000;
    static final int ONE = 0x3ff0_0000;
    static final int FRACTION = 0x000f_ffff;
    static final double LN2_HIGH = 6.93147180369123816490e-01;
    static final double LN2_LOW = 1.90821492927058770002e-10;

    private Words() {}

    static int high(double x) { return (int) (Double.doubleToRawLongBits(x) >> 32); }

    /** The high half without the sign. */
    static int size(double x) { return high(x) & Integer.MAX_VALUE; }

    static double fromHigh(int high) { return Double.longBitsToDouble((long) high << 32); }

    static double withHigh(double x, int high) {
        return Double.longBitsToDouble((long) high << 32 | Double.doubleToRawLongBits(x) & 0xffff_ffffL);
    }

    /** Clears the low half, so that products with other such values are exact. */
    static double head(double x) { return fromHigh(high(x)); }

    /** Adds to the exponent of a normal value, which must stay normal. */
    static double scale(double x, int exponent) { return withHigh(x, high(x) + (exponent << 20)); }
}
