package java.lang;

import java.util.Random;

/** Numeric functions. */
public final class Math {
    public static final double E = 2.718281828459045;
    public static final double PI = 3.141592653589793;
    public static final double TAU = 2 * PI;

    private Math() {}

    // Natives, which are faster than StrictMath's and within an ulp of the true result.

    public static native double sin(double x);

    public static native double cos(double x);

    public static native double tan(double x);

    public static native double exp(double x);

    public static native double log(double x);

    public static native double log10(double x);

    public static native double pow(double base, double exponent);

    // As in StrictMath.

    public static double asin(double x) { return StrictMath.asin(x); }

    public static double acos(double x) { return StrictMath.acos(x); }

    public static double atan(double x) { return StrictMath.atan(x); }

    public static double sinh(double x) { return StrictMath.sinh(x); }

    public static double cosh(double x) { return StrictMath.cosh(x); }

    public static double tanh(double x) { return StrictMath.tanh(x); }

    public static double cbrt(double x) { return StrictMath.cbrt(x); }

    public static double expm1(double x) { return StrictMath.expm1(x); }

    public static double log1p(double x) { return StrictMath.log1p(x); }

    public static double atan2(double y, double x) { return StrictMath.atan2(y, x); }

    public static double hypot(double x, double y) { return StrictMath.hypot(x, y); }

    // The rest is exact.

    public static native double sqrt(double x);

    public static native double ceil(double x);

    public static native double floor(double x);

    public static native double rint(double x);

    public static native double fma(double a, double b, double c);

    public static native float fma(float a, float b, float c);

    public static double toRadians(double degrees) { return degrees * (PI / 180); }

    public static double toDegrees(double radians) { return radians * (180 / PI); }

    public static double IEEEremainder(double dividend, double divisor) {
        double step = abs(divisor);
        double rest = abs(dividend) % (2 * step);
        // The rest is below twice the divisor, so the nearest multiple is 0, 1 or 2 times that. A tie takes the even one.
        if (2 * rest > step) {
            rest -= step;
            if (2 * rest >= step) rest -= step;
        }
        return copySign(1.0, dividend) * rest;
    }

    public static int round(float x) { return (int) floor(x + 0.5); }

    public static long round(double x) {
        double below = floor(x);
        return (long) (x - below >= 0.5 ? below + 1 : below);
    }

    public static double random() { return Generator.SHARED.nextDouble(); }

    public static int abs(int x) { return x < 0 ? -x : x; }

    public static int max(int a, int b) { return a >= b ? a : b; }

    public static int min(int a, int b) { return a <= b ? a : b; }

    public static long abs(long x) { return x < 0 ? -x : x; }

    public static long max(long a, long b) { return a >= b ? a : b; }

    public static long min(long a, long b) { return a <= b ? a : b; }

    public static float abs(float x) { return Float.intBitsToFloat(Float.floatToRawIntBits(x) & Integer.MAX_VALUE); }

    public static float max(float a, float b) {
        return a > b || a != a || a == b && Float.floatToRawIntBits(b) < 0 ? a : b;
    }

    public static float min(float a, float b) {
        return a < b || a != a || a == b && Float.floatToRawIntBits(a) < 0 ? a : b;
    }

    public static float clamp(float x, float min, float max) {
        if (min != min || max != max) throw new IllegalArgumentException(min != min ? "min is NaN" : "max is NaN");
        if (Float.compare(min, max) > 0) throw new IllegalArgumentException(min + " > " + max);
        return min(max, max(x, min));
    }

    public static float signum(float x) { return x > 0 ? 1 : x < 0 ? -1 : x; }

    public static float copySign(float magnitude, float sign) {
        int bits = Float.floatToRawIntBits(abs(magnitude)) | Float.floatToRawIntBits(sign) & Integer.MIN_VALUE;
        return Float.intBitsToFloat(bits);
    }

    public static int getExponent(float x) {
        return (Float.floatToRawIntBits(abs(x)) >> Float.PRECISION - 1) - Float.MAX_EXPONENT;
    }

    public static float ulp(float x) {
        if (!Float.isFinite(x)) return abs(x);
        return scalb(1f, max(getExponent(x), Float.MIN_EXPONENT) - (Float.PRECISION - 1));
    }

    public static float nextUp(float x) {
        if (!(x < Float.POSITIVE_INFINITY)) return x;
        return x == 0 ? Float.MIN_VALUE : Float.intBitsToFloat(Float.floatToRawIntBits(x) + (x > 0 ? 1 : -1));
    }

    public static float nextDown(float x) { return x != x ? x : -nextUp(-x); }

    public static float nextAfter(float x, double toward) {
        return x < toward ? nextUp(x) : x > toward ? nextDown(x) : x != x ? x : (float) toward;
    }

    public static double abs(double x) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(x) & Long.MAX_VALUE);
    }

    public static double max(double a, double b) {
        return a > b || a != a || a == b && Double.doubleToRawLongBits(b) < 0 ? a : b;
    }

    public static double min(double a, double b) {
        return a < b || a != a || a == b && Double.doubleToRawLongBits(a) < 0 ? a : b;
    }

    public static double clamp(double x, double min, double max) {
        if (min != min || max != max) throw new IllegalArgumentException(min != min ? "min is NaN" : "max is NaN");
        if (Double.compare(min, max) > 0) throw new IllegalArgumentException(min + " > " + max);
        return min(max, max(x, min));
    }

    public static double signum(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }

    public static double copySign(double magnitude, double sign) {
        long bits = Double.doubleToRawLongBits(abs(magnitude)) | Double.doubleToRawLongBits(sign) & Long.MIN_VALUE;
        return Double.longBitsToDouble(bits);
    }

    public static int getExponent(double x) {
        return (int) (Double.doubleToRawLongBits(abs(x)) >> Double.PRECISION - 1) - Double.MAX_EXPONENT;
    }

    public static double ulp(double x) {
        if (!Double.isFinite(x)) return abs(x);
        return scalb(1.0, max(getExponent(x), Double.MIN_EXPONENT) - (Double.PRECISION - 1));
    }

    public static double nextUp(double x) {
        if (!(x < Double.POSITIVE_INFINITY)) return x;
        return x == 0 ? Double.MIN_VALUE : Double.longBitsToDouble(Double.doubleToRawLongBits(x) + (x > 0 ? 1 : -1));
    }

    public static double nextDown(double x) { return x != x ? x : -nextUp(-x); }

    public static double nextAfter(double x, double toward) {
        return x < toward ? nextUp(x) : x > toward ? nextDown(x) : x != x ? x : toward;
    }

    public static float scalb(float x, int scale) { return (float) (x * powerOfTwo(clamp(scale, -300, 300))); }

    public static double scalb(double x, int scale) {
        // The remainder of the steps is applied first. A subnormal result is then rounded once only, by the last step.
        int steps = clamp(scale, -2200, 2200);
        int step = steps < 0 ? -512 : 512;
        x *= powerOfTwo(steps % step);
        for (steps /= step; steps > 0; steps--) x *= powerOfTwo(step);
        return x;
    }

    private static double powerOfTwo(int exponent) {
        return Double.longBitsToDouble((long) (exponent + Double.MAX_EXPONENT) << Double.PRECISION - 1);
    }

    public static int clamp(long x, int min, int max) { return (int) clamp(x, (long) min, (long) max); }

    public static long clamp(long x, long min, long max) {
        if (min > max) throw new IllegalArgumentException(min + " > " + max);
        return min(max, max(x, min));
    }

    public static int floorDiv(int a, int b) { return (a ^ b) < 0 && a % b != 0 ? a / b - 1 : a / b; }

    public static int ceilDiv(int a, int b) { return (a ^ b) >= 0 && a % b != 0 ? a / b + 1 : a / b; }

    public static int floorMod(int a, int b) {
        int rest = a % b;
        return (rest ^ b) < 0 && rest != 0 ? rest + b : rest;
    }

    public static int ceilMod(int a, int b) { return a - ceilDiv(a, b) * b; }

    public static int addExact(int a, int b) {
        int sum = a + b;
        if (((sum ^ a) & (sum ^ b)) < 0) throw overflow("integer");
        return sum;
    }

    public static int subtractExact(int a, int b) {
        int difference = a - b;
        if (((a ^ b) & (a ^ difference)) < 0) throw overflow("integer");
        return difference;
    }

    public static int incrementExact(int x) { return addExact(x, 1); }

    public static int decrementExact(int x) { return subtractExact(x, 1); }

    public static int negateExact(int x) { return subtractExact(0, x); }

    public static int absExact(int x) {
        if (x != Integer.MIN_VALUE) return abs(x);
        throw new ArithmeticException("Overflow to represent absolute value of Integer.MIN_VALUE");
    }

    public static int divideExact(int a, int b) { return b == -1 ? negateExact(a) : a / b; }

    public static int floorDivExact(int a, int b) { return b == -1 ? negateExact(a) : floorDiv(a, b); }

    public static int ceilDivExact(int a, int b) { return b == -1 ? negateExact(a) : ceilDiv(a, b); }

    public static int powExact(int base, int exponent) {
        if (checkExponent(exponent) < 2) return exponent == 0 ? 1 : base;
        return multiplyExact(powExact(multiplyExact(base, base), exponent / 2), exponent % 2 == 0 ? 1 : base);
    }

    public static int unsignedPowExact(int base, int exponent) {
        if (checkExponent(exponent) < 2) return exponent == 0 ? 1 : base;
        int even = unsignedPowExact(unsignedMultiplyExact(base, base), exponent / 2);
        return exponent % 2 == 0 ? even : unsignedMultiplyExact(even, base);
    }

    public static long floorDiv(long a, long b) { return (a ^ b) < 0 && a % b != 0 ? a / b - 1 : a / b; }

    public static long ceilDiv(long a, long b) { return (a ^ b) >= 0 && a % b != 0 ? a / b + 1 : a / b; }

    public static long floorMod(long a, long b) {
        long rest = a % b;
        return (rest ^ b) < 0 && rest != 0 ? rest + b : rest;
    }

    public static long ceilMod(long a, long b) { return a - ceilDiv(a, b) * b; }

    public static long addExact(long a, long b) {
        long sum = a + b;
        if (((sum ^ a) & (sum ^ b)) < 0) throw overflow("long");
        return sum;
    }

    public static long subtractExact(long a, long b) {
        long difference = a - b;
        if (((a ^ b) & (a ^ difference)) < 0) throw overflow("long");
        return difference;
    }

    public static long incrementExact(long x) { return addExact(x, 1); }

    public static long decrementExact(long x) { return subtractExact(x, 1); }

    public static long negateExact(long x) { return subtractExact(0, x); }

    public static long absExact(long x) {
        if (x != Long.MIN_VALUE) return abs(x);
        throw new ArithmeticException("Overflow to represent absolute value of Long.MIN_VALUE");
    }

    public static long divideExact(long a, long b) { return b == -1 ? negateExact(a) : a / b; }

    public static long floorDivExact(long a, long b) { return b == -1 ? negateExact(a) : floorDiv(a, b); }

    public static long ceilDivExact(long a, long b) { return b == -1 ? negateExact(a) : ceilDiv(a, b); }

    public static long powExact(long base, int exponent) {
        if (checkExponent(exponent) < 2) return exponent == 0 ? 1 : base;
        return multiplyExact(powExact(multiplyExact(base, base), exponent / 2), exponent % 2 == 0 ? 1 : base);
    }

    public static long unsignedPowExact(long base, int exponent) {
        if (checkExponent(exponent) < 2) return exponent == 0 ? 1 : base;
        long even = unsignedPowExact(unsignedMultiplyExact(base, base), exponent / 2);
        return exponent % 2 == 0 ? even : unsignedMultiplyExact(even, base);
    }

    public static long floorDiv(long a, int b) { return floorDiv(a, (long) b); }

    public static long ceilDiv(long a, int b) { return ceilDiv(a, (long) b); }

    public static int floorMod(long a, int b) { return (int) floorMod(a, (long) b); }

    public static int ceilMod(long a, int b) { return (int) ceilMod(a, (long) b); }

    public static int toIntExact(long x) {
        if ((int) x != x) throw overflow("integer");
        return (int) x;
    }

    public static long multiplyFull(int a, int b) { return (long) a * b; }

    public static long multiplyHigh(long a, long b) {
        long aLow = a & 0xffff_ffffL;
        long bLow = b & 0xffff_ffffL;
        long middle = (a >> 32) * bLow + (aLow * bLow >>> 32);
        return (a >> 32) * (b >> 32) + (middle >> 32) + (aLow * (b >> 32) + (middle & 0xffff_ffffL) >> 32);
    }

    public static long unsignedMultiplyHigh(long a, long b) {
        return multiplyHigh(a, b) + (a >> 63 & b) + (b >> 63 & a);
    }

    public static int multiplyExact(int a, int b) { return toIntExact(multiplyFull(a, b)); }

    public static long multiplyExact(long a, int b) { return multiplyExact(a, (long) b); }

    public static long multiplyExact(long a, long b) {
        long product = a * b;
        if (multiplyHigh(a, b) != product >> 63) throw overflow("long");
        return product;
    }

    public static int unsignedMultiplyExact(int a, int b) {
        long product = Integer.toUnsignedLong(a) * Integer.toUnsignedLong(b);
        if (product >>> 32 != 0) throw overflow("unsigned integer");
        return (int) product;
    }

    public static long unsignedMultiplyExact(long a, int b) {
        return unsignedMultiplyExact(a, Integer.toUnsignedLong(b));
    }

    public static long unsignedMultiplyExact(long a, long b) {
        if (unsignedMultiplyHigh(a, b) != 0) throw overflow("unsigned long");
        return a * b;
    }

    private static int checkExponent(int exponent) {
        if (exponent < 0) throw new ArithmeticException("negative exponent");
        return exponent;
    }

    private static ArithmeticException overflow(String type) { return new ArithmeticException(type + " overflow"); }

    private static final class Generator {
        static final Random SHARED = new Random();
    }

    /** For the JDK's {@code FdLibm}. The exponent is that of a normal number. */
    static double powerOfTwoD(int exponent) { return scalb(1.0, exponent); }
}
