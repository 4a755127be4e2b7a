package jdk.internal.core.math;

import static jdk.internal.core.math.Words.*;

/** Arc sine, arc cosine and arc tangent. */
public final class InverseTrigonometry {
    private static final double HALF_PI = Math.PI / 2;
    private static final double HALF_PI_LOW = 6.12323399573676603587e-17;
    private static final double PI_LOW = 2 * HALF_PI_LOW;
    private static final int HALF = 0x3fe0_0000;

    private InverseTrigonometry() {}

    // The ratio of these two, at x squared, approximates asin(x)/x - 1.

    private static double numerator(double t) {
        return t * (1.66666666666666657415e-01 + t * (-3.25565818622400915405e-01 + t * (2.01212532134862925881e-01
                + t * (-4.00555345006794114027e-02 + t * (7.91534994289814532176e-04
                + t * 3.47933107596021167570e-05)))));
    }

    private static double denominator(double t) {
        return 1 + t * (-2.40339491173441421878e+00 + t * (2.02094576023350569471e+00
                + t * (-6.88283971605453293030e-01 + t * 7.70381505559019352791e-02)));
    }

    private static double excess(double t) { return numerator(t) / denominator(t); }

    public static double asin(double x) {
        int size = size(x);
        if (size >= ONE) return Math.abs(x) == 1 ? x * HALF_PI : Double.NaN;
        if (size < HALF) return size < 0x3e40_0000 ? x : x + x * excess(x * x);
        double t = (1 - Math.abs(x)) * 0.5;
        double root = Math.sqrt(t);
        if (size >= 0x3fef_3333) return Math.copySign(HALF_PI - (2 * (root + root * excess(t)) - HALF_PI_LOW), x);
        double rootHead = head(root);
        double rootTail = (t - rootHead * rootHead) / (root + rootHead);
        double p = 2 * root * excess(t) - (HALF_PI_LOW - 2 * rootTail);
        return Math.copySign(Math.PI / 4 - (p - (Math.PI / 4 - 2 * rootHead)), x);
    }

    public static double acos(double x) {
        int size = size(x);
        if (size >= ONE) return x == 1 ? 0 : x == -1 ? Math.PI : Double.NaN;
        if (size < HALF) return size <= 0x3c60_0000 ? HALF_PI : HALF_PI - (x - (HALF_PI_LOW - x * excess(x * x)));
        double t = (1 - Math.abs(x)) * 0.5;
        double root = Math.sqrt(t);
        if (x < 0) return Math.PI - 2 * (root + (excess(t) * root - HALF_PI_LOW));
        double rootHead = head(root);
        return 2 * (rootHead + (excess(t) * root + (t - rootHead * rootHead) / (root + rootHead)));
    }

    public static double atan(double x) {
        int size = size(x);
        if (x != x || size < 0x3e20_0000) return x;
        if (size < 0x3fdc_0000) return x - x * deficit(x);
        double a = Math.abs(x);
        // The angle is measured from that of 1/2, 1, 3/2 or infinity.
        double angle = size >= 0x4410_0000 ? HALF_PI
                : size < 0x3fe6_0000
                        ? offset(4.63647609000806093515e-01, 2.26987774529616870924e-17, (2 * a - 1) / (2 + a))
                : size < 0x3ff3_0000 ? offset(Math.PI / 4, HALF_PI_LOW / 2, (a - 1) / (a + 1))
                : size < 0x4003_8000
                        ? offset(9.82793723247329054082e-01, 1.39033110312309984516e-17, (a - 1.5) / (1 + 1.5 * a))
                : offset(HALF_PI, HALF_PI_LOW, -1 / a);
        return Math.copySign(angle, x);
    }

    private static double offset(double high, double low, double x) { return high - ((x * deficit(x) - low) - x); }

    /** Approximates 1 - atan(x)/x. */
    private static double deficit(double x) {
        double z = x * x;
        double w = z * z;
        return z * (3.33333333333329318027e-01 + w * (1.42857142725034663711e-01 + w * (9.09088713343650656196e-02
                        + w * (6.66107313738753120669e-02 + w * (4.97687799461593236017e-02
                + w * 1.62858201153657823623e-02))))) + w * (-1.99999999998764832476e-01
                        + w * (-1.11111104054623557880e-01 + w * (-7.69187620504482999495e-02
                        + w * (-5.83357013379057348645e-02 + w * -3.65315727442169155270e-02))));
    }

    public static double atan2(double y, double x) {
        if (x != x || y != y) return x + y;
        return x == 1 ? atan(y) : Math.copySign(upperAngle(Math.abs(y), x), y);
    }

    private static double upperAngle(double y, double x) {
        boolean left = high(x) < 0;
        if (Double.isInfinite(x) && Double.isInfinite(y)) return left ? 3 * (Math.PI / 4) : Math.PI / 4;
        if (y == 0 || Double.isInfinite(x)) return left ? Math.PI : 0;
        if (x == 0 || Double.isInfinite(y)) return HALF_PI;
        int steepness = size(y) - size(x) >> 20;
        double angle = steepness > 60 ? HALF_PI + HALF_PI_LOW : left && steepness < -60 ? 0 : atan(Math.abs(y / x));
        return left ? Math.PI - (angle - PI_LOW) : angle;
    }
}
