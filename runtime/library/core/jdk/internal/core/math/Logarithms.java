package jdk.internal.core.math;

import static jdk.internal.core.math.Words.*;

/** Logarithms. An argument is split into 2^k (1 + f), and log(1 + f) is a series in s = f / (2 + f). */
public final class Logarithms {
    private static final double C1 = 6.666666666666735130e-01;
    private static final double C2 = 3.999999999940941908e-01;
    private static final double C3 = 2.857142874366239149e-01;
    private static final double C4 = 2.222219843214978396e-01;
    private static final double C5 = 1.818357216161805012e-01;
    private static final double C6 = 1.531383769920937332e-01;
    private static final double C7 = 1.479819860511658591e-01;

    private Logarithms() {}

    private static boolean isOrdinary(double x) { return x > 0 && x < Double.POSITIVE_INFINITY; }

    private static double special(double x) { return x == 0 ? Double.NEGATIVE_INFINITY : x < 0 ? Double.NaN : x; }

    private static double normal(double x) { return x < Double.MIN_NORMAL ? x * 0x1p54 : x; }

    private static int exponent(double x) { return Math.getExponent(normal(x)) - (x < Double.MIN_NORMAL ? 54 : 0); }

    /** The significand, in [1, 2), halved if asked. */
    private static double significand(double x, int halvings) {
        double normal = normal(x);
        return withHigh(normal, high(normal) & FRACTION | ONE - (halvings << 20));
    }

    public static double log(double x) {
        if (!isOrdinary(x)) return special(x);
        int fraction = high(normal(x)) & FRACTION;
        int halvings = fraction + 0x9_5f64 >> 20;
        int k = exponent(x) + halvings;
        double f = significand(x, halvings) - 1;
        if ((fraction + 2 & FRACTION) < 3) return combine(k, f, f * f * (0.5 - 0.33333333333333333 * f) - k * LN2_LOW);

        double s = f / (2 + f);
        double z = s * s;
        double w = z * z;
        double r = z * (C1 + w * (C3 + w * (C5 + w * C7))) + w * (C2 + w * (C4 + w * C6));
        if (fraction < 0x6_147a || fraction > 0x6_b851) return combine(k, f, s * (f - r) - k * LN2_LOW);
        double halfSquare = 0.5 * f * f;
        return combine(k, f, halfSquare - (s * (halfSquare + r) + k * LN2_LOW));
    }

    private static double combine(int k, double f, double shortfall) { return k * LN2_HIGH - (shortfall - f); }

    public static double log10(double x) {
        if (!isOrdinary(x)) return special(x);
        int halvings = x < 1 ? 1 : 0;
        double k = exponent(x) + halvings;
        double low = k * 3.69423907715893078616e-13 + 4.34294481903251816668e-01 * log(significand(x, halvings));
        return low + k * 3.01029995663611771306e-01;
    }

    public static double log1p(double x) {
        if (!isOrdinary(1 + x)) return special(1 + x);
        if (size(x) < 0x3e20_0000) return size(x) < 0x3c90_0000 ? x : x - x * x * 0.5;
        if (size(x) < (x > 0 ? 0x3fda_827a : 0x3fd2_bec4)) return log1p(0, x, 0);

        double sum = x < 0x1p53 ? 1 + x : x;
        int k = Math.getExponent(sum);
        double rounding = x < 0x1p53 ? (k > 0 ? 1 - (sum - x) : x - (sum - 1)) / sum : 0;
        int fraction = high(sum) & FRACTION;
        int halvings = fraction < 0x6_a09e ? 0 : 1;
        k += halvings;
        double f = significand(sum, halvings) - 1;
        double low = k == 0 ? 0 : k * LN2_LOW + rounding;
        if (fraction != 0 && fraction < FRACTION - 2) return log1p(k, f, low);
        return combine(k, f, 0.5 * f * f * (1 - 0.66666666666666666 * f) - low);
    }

    private static double log1p(int k, double f, double low) {
        double halfSquare = 0.5 * f * f;
        double s = f / (2 + f);
        double z = s * s;
        double r = z * (C1 + z * (C2 + z * (C3 + z * (C4 + z * (C5 + z * (C6 + z * C7))))));
        return combine(k, f, halfSquare - (s * (halfSquare + r) + low));
    }
}
