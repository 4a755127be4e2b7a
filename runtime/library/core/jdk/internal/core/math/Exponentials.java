package jdk.internal.core.math;

import static jdk.internal.core.math.Words.*;

/** The exponential and the hyperbolic functions. */
public final class Exponentials {
    private static final double OVERFLOW = 7.09782712893383973096e+02;
    private static final double UNDERFLOW = -7.45133219101941108420e+02;
    private static final double HYPERBOLIC_OVERFLOW = 0x1.633ce8fb9f87dp9;
    private static final int TWO_TO_MINUS_28 = 0x3e30_0000;
    private static final int TWO_TO_MINUS_55 = 0x3c80_0000;
    /** From here on, exp(-x) is lost beside exp(x). */
    private static final int TWENTY_TWO = 0x4036_0000;

    private Exponentials() {}

    /** The multiple of ln 2 that is nearest to x. */
    private static int doublings(double x) {
        if (size(x) <= 0x3fd6_2e42) return 0;
        return (int) (size(x) < 0x3ff0_a2b2 ? Math.signum(x) : 1.44269504088896338700e+00 * x + Math.copySign(0.5, x));
    }

    /** The value c for which exp(r) is 1 + r + r c / (2 - c). */
    static double correction(double r) {
        double t = r * r;
        return r - t * (1.66666666666666019037e-01 + t * (-2.77777777770155933842e-03 + t * (6.61375632143793436117e-05
                + t * (-1.65339022054652515390e-06 + t * 4.13813679705723846039e-08))));
    }

    public static double exp(double x) {
        if (!(x <= OVERFLOW)) return x + Double.POSITIVE_INFINITY;
        if (x < UNDERFLOW) return 0;
        if (size(x) < TWO_TO_MINUS_28) return 1 + x;
        int k = doublings(x);
        double high = x - k * LN2_HIGH;
        double low = k * LN2_LOW;
        double r = high - low;
        double c = correction(r);
        double y = 1 - ((low - r * c / (2 - c)) - high);
        return k >= -1021 ? scale(y, k) : scale(y, k + 1000) * 0x1p-1000;
    }

    public static double expm1(double x) {
        if (!(x <= OVERFLOW)) return x + Double.POSITIVE_INFINITY;
        if (x < 0 && size(x) >= 0x4043_687a) return -1;
        if (size(x) < 0x3c90_0000) return x;
        int k = doublings(x);
        double high = x - k * LN2_HIGH;
        double low = k * LN2_LOW;
        double r = high - low;
        double rounding = (high - r) - low;

        double h = r * (0.5 * r);
        double p = 1 + h * (-3.33333333333331316428e-02 + h * (1.58730158725481460165e-03
                + h * (-7.93650757867487942473e-05 + h * (4.00821782732936239552e-06
                + h * -2.01099218183624371326e-07))));
        double t = 3 - p * (0.5 * r);
        double e = h * ((p - t) / (6 - r * t));
        if (k == 0) return r - (r * e - h);
        e = (r * (e - rounding) - rounding) - h;
        if (k == -1) return 0.5 * (r - e) - 0.5;
        if (k == 1) return r < -0.25 ? -2 * (e - (r + 0.5)) : 1 + 2 * (r - e);
        if (k <= -2 || k > 56) return scale(1 - (e - r), k) - 1;
        double unit = scale(1, -k);
        return scale(k < 20 ? (1 - unit) - (e - r) : (r - (e + unit)) + 1, k);
    }

    public static double sinh(double x) {
        int size = size(x);
        if (size < TWO_TO_MINUS_28 || size >= INFINITY) return x;
        if (size >= TWENTY_TWO) return Math.copySign(halfExp(Math.abs(x)), x);
        double t = expm1(Math.abs(x));
        return Math.copySign(0.5, x) * (size < ONE ? 2 * t - t * t / (t + 1) : t + t / (t + 1));
    }

    public static double cosh(double x) {
        int size = size(x);
        double a = Math.abs(x);
        if (size >= TWENTY_TWO) return halfExp(a);
        if (size >= 0x3fd6_2e43) {
            double t = exp(a);
            return 0.5 * t + 0.5 / t;
        }
        double t = expm1(a);
        return size < TWO_TO_MINUS_55 ? 1 + t : 1 + t * t / (2 * (1 + t));
    }

    /** Half of exp(x), also where exp(x) itself would overflow. */
    private static double halfExp(double x) {
        if (size(x) < 0x4086_2e42) return 0.5 * exp(x);
        if (x > HYPERBOLIC_OVERFLOW) return Double.POSITIVE_INFINITY;
        double root = exp(0.5 * x);
        return 0.5 * root * root;
    }

    public static double tanh(double x) {
        int size = size(x);
        if (size < TWO_TO_MINUS_55) return x;
        if (size >= TWENTY_TWO) return Math.signum(x);
        double t = expm1((size >= ONE ? 2 : -2) * Math.abs(x));
        return Math.copySign(size >= ONE ? 1 - 2 / (t + 2) : -t / (t + 2), x);
    }
}
