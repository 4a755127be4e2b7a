package jdk.internal.core.math;

import static jdk.internal.core.math.Words.*;

/** Sine, cosine and tangent: polynomials on an eighth of a turn, whose argument is a sum {@code x + tail}. */
public final class Trigonometry {
    private static final int TINY = 0x3e40_0000;

    private Trigonometry() {}

    public static double sin(double x) { return shiftedSine(x, 0); }

    public static double cos(double x) { return shiftedSine(x, 1); }

    private static double shiftedSine(double x, int quarterTurns) {
        if (size(x) >= INFINITY) return x - x;
        Angle angle = Angle.reduce(x);
        int quadrant = angle.quadrant() + quarterTurns;
        double value = (quadrant & 1) == 0
                ? sine(angle.head(), angle.tail(), size(x) > Angle.EIGHTH_TURN)
                : cosine(angle.head(), angle.tail());
        return (quadrant & 2) == 0 ? value : -value;
    }

    public static double tan(double x) {
        if (size(x) >= INFINITY) return x - x;
        Angle angle = Angle.reduce(x);
        return tangent(angle.head(), angle.tail(), (angle.quadrant() & 1) != 0);
    }

    private static double sine(double x, double tail, boolean hasTail) {
        if (size(x) < TINY) return x;
        double cubic = -1.66666666666666324348e-01;
        double z = x * x;
        double cube = z * x;
        double r = 8.33333333332248946124e-03 + z * (-1.98412698298579493134e-04 + z * (2.75573137070700676789e-06
                + z * (-2.50507602534068634195e-08 + z * 1.58969099521155010221e-10)));
        return hasTail ? x - ((z * (0.5 * tail - cube * r) - tail) - cube * cubic) : x + cube * (cubic + z * r);
    }

    private static double cosine(double x, double tail) {
        int size = size(x);
        if (size < TINY) return 1;
        double z = x * x;
        double r = z * (4.16666666666666019037e-02 + z * (-1.38888888888741095749e-03 + z * (2.48015872894767294178e-05
                + z * (-2.75573143513906633035e-07 + z * (2.08757232129817482790e-09
                + z * -1.13596475577881948265e-11)))));
        // Taking about x/4 from both 1 and z/2 makes those subtractions exact.
        double shift = size < 0x3fd3_3333 ? 0 : size > 0x3fe9_0000 ? 0.28125 : fromHigh(size - 0x0020_0000);
        return (1 - shift) - ((0.5 * z - shift) - (z * r - x * tail));
    }

    /** The tangent, or in an odd quadrant minus its reciprocal. */
    private static double tangent(double x, double tail, boolean odd) {
        if (size(x) < 0x3e30_0000) return odd ? negatedReciprocal(x, tail) : x;
        double sign = Math.signum(x);
        boolean mirrored = size(x) >= 0x3fe5_9428;
        if (mirrored) {
            x = (7.85398163397448278999e-01 - sign * x) + (3.06161699786838301793e-17 - sign * tail);
            tail = 0;
        }
        double z = x * x;
        double w = z * z;
        double oddTerms = 1.33333333333201242699e-01 + w * (2.18694882948595424599e-02 + w * (3.59207910759131235356e-03
                + w * (5.88041240820264096874e-04 + w * (7.81794442939557092300e-05
                + w * -1.85586374855275456654e-05))));
        double evenTerms = z * (5.39682539762260521377e-02 + w * (8.86323982359930005737e-03
                + w * (1.45620945432529025516e-03 + w * (2.46463134818469906812e-04
                + w * (7.14072491382608190305e-05 + w * 2.59073051863633712884e-05)))));
        double cube = z * x;
        double r = tail + z * (cube * (oddTerms + evenTerms) + tail) + 3.33333333333334091986e-01 * cube;
        double sum = x + r;
        if (!mirrored) return odd ? negatedReciprocal(x, r) : sum;
        double unit = odd ? -1 : 1;
        return sign * (unit - 2 * (x - (sum * sum / (sum + unit) - r)));
    }

    private static double negatedReciprocal(double x, double tail) {
        double sumHead = head(x + tail);
        double sumTail = tail - (sumHead - x);
        double estimate = -1 / (x + tail);
        double t = head(estimate);
        return t + estimate * ((1 + t * sumHead) + t * sumTail);
    }
}
