package jdk.internal.core.math;

import static jdk.internal.core.math.Words.*;

/** Powers, the cube root and the hypotenuse. */
public final class Powers {
    private Powers() {}

    public static double pow(double x, double y) {
        if (y == 0) return 1;
        if (x != x || y != y) return x + y;
        if (y == 2) return x * x;
        if (y == 0.5 && x > 0) return Math.sqrt(x);
        if (Math.abs(y) == 1) return y > 0 ? x : 1 / x;
        double base = Math.abs(x);
        if (Double.isInfinite(y)) return base == 1 ? Double.NaN : base > 1 == y > 0 ? Double.POSITIVE_INFINITY : 0;
        double sign = high(x) < 0 && Math.abs(y % 2) == 1 ? -1 : 1;
        if (base == 0 || Double.isInfinite(base)) return sign * (y < 0 ? 1 / base : base);
        if (x < 0 && y != Math.rint(y)) return Double.NaN;
        return base == 1 ? sign : sign * (size(y) > 0x41e0_0000 ? hugePower(base, y) : power(base, y));
    }

    /** Only a base very near 1 stays in range, and a short series gives its logarithm. */
    private static double hugePower(double x, double y) {
        if (size(x) < ONE - 1 || size(x) > ONE) return x > 1 == y > 0 ? Double.POSITIVE_INFINITY : 0;
        double t = x - 1;
        double w = t * t * (0.5 - t * (0.3333333333333333333333 - t * 0.25));
        double u = 1.44269502162933349609e+00 * t;
        double v = t * 1.92596299112661746887e-08 - w * 1.44269504088896338700e+00;
        double logHead = head(u + v);
        return twoToProduct(y, logHead, v - (logHead - u));
    }

    /** Works out log2(x) to more than a double's precision, from the nearer of 1 and 1.5. */
    private static double power(double x, double y) {
        int n = x < Double.MIN_NORMAL ? -53 : 0;
        if (n != 0) x *= 0x1p53;
        int fraction = high(x) & FRACTION;
        int halvings = fraction < 0xb_b67a ? 0 : 1;
        boolean nearOne = fraction <= 0x3_988e || halvings == 1;
        n += Math.getExponent(x) + halvings;
        x = withHigh(x, fraction | ONE - (halvings << 20));
        double centre = nearOne ? 1 : 1.5;
        double centreLogHead = nearOne ? 0 : 5.84962487220764160156e-01;
        double centreLogTail = nearOne ? 0 : 1.35003920212974897128e-08;

        double inverse = 1 / (x + centre);
        double s = (x - centre) * inverse;
        double sHead = head(s);
        double sumHead = fromHigh((high(x) >> 1 | 0x2000_0000) + (nearOne ? 0x8_0000 : 0xc_0000));
        double sTail = inverse * (((x - centre) - sHead * sumHead) - sHead * (x - (sumHead - centre)));

        double z = s * s;
        double r = z * z * (5.99999999999994648725e-01 + z * (4.28571428578550184252e-01
                + z * (3.33333329818377432918e-01 + z * (2.72728123808534006489e-01
                + z * (2.30660745775561754067e-01 + z * 2.06975017800338417784e-01)))));
        r += sTail * (sHead + s);
        double square = sHead * sHead;
        double seriesHead = head(3 + square + r);
        double seriesTail = r - ((seriesHead - 3) - square);

        double u = sHead * seriesHead;
        double v = sTail * seriesHead + seriesTail * s;
        double productHead = head(u + v);
        double productTail = v - (productHead - u);
        // Times 2 / (3 ln 2).
        double high = 9.61796700954437255859e-01 * productHead;
        double low = -7.02846165095275826516e-09 * productHead
                + productTail * 9.61796693925975554329e-01 + centreLogTail;
        double logHead = head(high + low + centreLogHead + n);
        return twoToProduct(y, logHead, low - (logHead - n - centreLogHead - high));
    }

    private static double twoToProduct(double y, double logHead, double logTail) {
        double yHead = head(y);
        double low = (y - yHead) * logHead + y * logTail;
        double high = yHead * logHead;
        double sum = low + high;
        if (sum > 1024 || sum == 1024 && low + 8.0085662595372944372e-17 > sum - high) return Double.POSITIVE_INFINITY;
        if (sum < -1075 || sum == -1075 && low <= sum - high) return 0;

        int n = size(sum) > 0x3fe0_0000 ? (int) (head(sum) + Math.copySign(0.5, sum)) : 0;
        high -= n;
        double t = head(low + high);
        // Times ln 2.
        double u = t * 6.93147182464599609375e-01;
        double v = (low - (t - high)) * 6.93147180559945286227e-01 + t * -1.90465429995776804525e-09;
        double z = u + v;
        double w = v - (z - u);
        double c = Exponentials.correction(z);
        return Math.scalb(1 - ((z * c / (c - 2) - (w + z * w)) - z), n);
    }

    public static double cbrt(double x) {
        if (x == 0 || !Double.isFinite(x)) return x;
        double a = Math.abs(x);
        // A third of the exponent gives 5 bits, a rational function 23, and a step of Newton's method the rest.
        double t = a < Double.MIN_NORMAL
                ? withHigh(a * 0x1p54, high(a * 0x1p54) / 3 + 696_219_795)
                : fromHigh(high(a) / 3 + 715_094_163);
        double s = 19.0 / 35 + t * t / a * t;
        t *= 5.0 / 14 + 45.0 / 28 / (s + 99.0 / 70 + -864.0 / 1225 / s);
        t = fromHigh(high(t) + 1);
        double r = a / (t * t);
        return Math.copySign(t + t * ((r - t) / (t + t + r)), x);
    }

    public static double hypot(double x, double y) {
        if (Double.isInfinite(x) || Double.isInfinite(y)) return Double.POSITIVE_INFINITY;
        if (x != x || y != y) return x + y;
        double a = Math.max(Math.abs(x), Math.abs(y));
        double b = Math.min(Math.abs(x), Math.abs(y));
        if (b == 0 || high(a) - high(b) > 60 << 20) return a + b;
        int shift = high(a) > high(0x1p500) ? 600 : b < Double.MIN_NORMAL ? -1022 : b < 0x1p-500 ? -600 : 0;
        // The heads of subnormals are taken before they are scaled.
        int headShift = shift == -1022 ? 0 : -shift << 20;
        int aHigh = high(a) + headShift;
        int bHigh = high(b) + headShift;
        a *= scale(1, -shift);
        b *= scale(1, -shift);

        double difference = a - b;
        double square;
        if (difference > b) {
            double aHead = fromHigh(aHigh);
            square = aHead * aHead + (b * b + (a - aHead) * (a + aHead));
        } else {
            double bHead = fromHigh(bHigh);
            double twiceAHead = fromHigh(aHigh + (1 << 20));
            square = twiceAHead * bHead
                    + (difference * difference + (twiceAHead * (b - bHead) + (2 * a - twiceAHead) * b));
        }
        return scale(1, shift) * Math.sqrt(square);
    }
}
