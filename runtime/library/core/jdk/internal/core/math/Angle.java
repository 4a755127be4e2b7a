package jdk.internal.core.math;

import static jdk.internal.core.math.Words.*;

/** An angle as a number of quarter turns, and a rest {@code head + tail} of at most an eighth of a turn. */
record Angle(int quadrant, double head, double tail) {
    static final int EIGHTH_TURN = 0x3fe9_21fb;

    // Pi/2 in pieces of 33 bits, each with all that follows it.
    private static final double FIRST = 1.57079632673412561417e+00;
    private static final double FIRST_TAIL = 6.07710050650619224932e-11;
    private static final double SECOND = 6.07710050630396597660e-11;
    private static final double SECOND_TAIL = 2.02226624879595063154e-21;
    private static final double THIRD = 2.02226624871116645580e-21;
    private static final double THIRD_TAIL = 8.47842766036889956997e-32;

    /** Reduces a finite angle. */
    static Angle reduce(double x) {
        int size = size(x);
        if (size <= EIGHTH_TURN) return new Angle(0, x, 0);
        double positive = Math.abs(x);
        Angle angle = size < 0x4002_d97c ? reduceOnce(positive)
                : size <= 0x4139_21fb ? reduceMedium(positive)
                : HugeAngle.reduce(positive);
        return x > 0 ? angle : new Angle(-angle.quadrant, -angle.head, -angle.tail);
    }

    private static Angle reduceOnce(double x) {
        boolean cancels = size(x) == size(FIRST);
        return cancels ? difference(1, x - FIRST - SECOND, SECOND_TAIL) : difference(1, x - FIRST, FIRST_TAIL);
    }

    /** Takes a further piece of pi/2 whenever too many bits cancel. */
    private static Angle reduceMedium(double x) {
        int n = (int) (x * 6.36619772367581382433e-01 + 0.5);
        double rest = x - n * FIRST;
        Angle angle = difference(n, rest, n * FIRST_TAIL);
        if (n < 32 && size(x) != size(n * (Math.PI / 2)) || angle.lostBits(x) <= 16) return angle;
        angle = refine(n, rest, SECOND, SECOND_TAIL);
        return angle.lostBits(x) <= 49 ? angle : refine(n, rest - n * SECOND, THIRD, THIRD_TAIL);
    }

    private static Angle refine(int n, double rest, double piece, double pieceTail) {
        double next = rest - n * piece;
        return difference(n, next, n * pieceTail - ((rest - next) - n * piece));
    }

    private static Angle difference(int quadrant, double a, double b) {
        return new Angle(quadrant, a - b, (a - (a - b)) - b);
    }

    private int lostBits(double original) { return Math.getExponent(original) - Math.getExponent(head); }
}
