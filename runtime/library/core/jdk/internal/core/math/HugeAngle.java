package jdk.internal.core.math;

/** Reduces angles above a million, by multiplying with just those digits of 2/pi that matter. A digit has 24 bits. */
final class HugeAngle {
    private static final int DIGIT_BITS = 24;
    private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;
    /** How many digits of the fraction are worked out, after any that cancel. */
    private static final int PRECISION = 4;
    private static final int MOST_DIGITS = 20;

    private static final int[] TWO_OVER_PI = {
        0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7,
        0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c,
        0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11,
        0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7,
        0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3, 0x91615e,
        0xe61b08, 0x659985, 0x5f14a0, 0x68408d, 0xffd880, 0x4d7327, 0x310606, 0x1556ca, 0x73a8c9, 0x60e27b, 0xc08c6b,
    };
    private static final double[] HALF_PI = {
        1.57079625129699707031e+00, 7.54978941586159635335e-08, 5.39030252995776476554e-15,
        3.28200341580791294123e-22, 1.27065575308067607349e-29,
    };

    private HugeAngle() {}

    static Angle reduce(double x) {
        int exponent = Math.getExponent(x) - (DIGIT_BITS - 1);
        long[] digitsOfX = new long[3];
        double rest = Math.scalb(x, -exponent);
        for (int i = 0; i < digitsOfX.length; i++) {
            digitsOfX[i] = (long) rest;
            rest = (rest - digitsOfX[i]) * (1 << DIGIT_BITS);
        }
        // Earlier digits of 2/pi add only whole turns. The product's digit i is worth 2^(unit - 24 i).
        int skipped = Math.max((exponent - 3) / DIGIT_BITS, 0);
        int unit = exponent - DIGIT_BITS * (skipped + 1);

        long[] product = new long[MOST_DIGITS];
        for (int last = PRECISION; ; ) {
            multiply(digitsOfX, skipped, product, last);
            // The first two digits hold the whole part, and the bit that rounds it.
            int point = DIGIT_BITS - unit;
            long leading = product[0] << DIGIT_BITS | product[1];
            int roundsUp = (int) (leading >>> point - 1) & 1;
            int quadrant = (int) (leading >>> point) + roundsUp;
            if (roundsUp != 0) negate(product, last);
            product[0] &= (1L << Math.max(-unit, 0)) - 1;
            if (unit > 0) product[1] &= DIGIT_MASK >> unit;

            int missing = cancelledDigits(product, last);
            if (missing == 0) return toRadians(quadrant, roundsUp != 0, product, last, unit);
            last += missing;
        }
    }

    private static void multiply(long[] digitsOfX, int skipped, long[] product, int last) {
        long carry = 0;
        for (int i = last; i >= 0; i--, carry >>= DIGIT_BITS) {
            for (int j = 0; j < digitsOfX.length && j <= skipped + i; j++) {
                carry += digitsOfX[j] * TWO_OVER_PI[skipped + i - j];
            }
            product[i] = i == 0 ? carry : carry & DIGIT_MASK;
        }
    }

    private static void negate(long[] digits, int last) {
        long borrow = 0;
        for (int i = last; i >= 0; i--, borrow >>= DIGIT_BITS) {
            borrow -= digits[i];
            digits[i] = i == 0 ? borrow : borrow & DIGIT_MASK;
        }
    }

    /** How many more digits it takes for the fraction to have enough. */
    private static int cancelledDigits(long[] fraction, int last) {
        int first = 0;
        while (first <= last && fraction[first] == 0) first++;
        return Math.max(first + PRECISION - last, 0);
    }

    private static Angle toRadians(int quadrant, boolean negative, long[] fraction, int last, int unit) {
        // The fraction's first digit may be too wide, so it is cut in two.
        double[] digits = new double[last + 2];
        digits[0] = Math.scalb((double) (fraction[0] & ~DIGIT_MASK), unit);
        for (int i = 0; i <= last; i++) {
            digits[i + 1] = Math.scalb((double) (fraction[i] & DIGIT_MASK), unit - DIGIT_BITS * i);
        }
        double[] terms = new double[digits.length];
        double head = 0;
        for (int i = terms.length - 1; i >= 0; i--) {
            for (int k = 0; k < HALF_PI.length && k <= i; k++) terms[i] += HALF_PI[k] * digits[i - k];
            head += terms[i];
        }
        double tail = -head;
        for (double term : terms) tail += term;
        return negative ? new Angle(quadrant, -head, -tail) : new Angle(quadrant, head, tail);
    }
}
