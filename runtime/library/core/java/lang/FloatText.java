package java.lang;

/** Prints and parses floats and doubles. Decimal digits are converted by the VM. */
final class FloatText {
    private static final int FRACTION_BITS = Double.PRECISION - 1;
    /** A binary exponent past this overflows or underflows, however many digits come with it. */
    private static final long EXPONENT_LIMIT = 1L << 40;

    private FloatText() {}

    /** The shortest decimal that reads back as the value, laid out as {@link Double#toString} specifies. */
    static native String decimal(double value);

    static native String decimal(float value);

    /** Rounds an unsigned decimal literal to a double or a float. Returns NaN if it is malformed. */
    private static native double parseDecimal(String literal, boolean toFloat);

    static String hexadecimal(double value, int minExponent) {
        if (!Double.isFinite(value)) return decimal(value);
        String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
        int exponent = value == 0 ? 0 : Math.max(Math.getExponent(value), minExponent);
        long significand = (long) Math.scalb(Math.abs(value), FRACTION_BITS - exponent);
        // An extra 1 in front makes toHexString keep a subnormal's leading zeros. It is skipped below.
        String digits = Long.toHexString(significand | 1L << FRACTION_BITS + 4);
        int end = digits.length();
        while (end > 3 && digits.charAt(end - 1) == '0') end--;
        return sign + "0x" + digits.charAt(1) + "." + digits.substring(2, end) + "p" + exponent;
    }

    static double parse(String in, boolean toFloat) {
        String trimmed = in.trim();
        if (trimmed.isEmpty()) throw new NumberFormatException("empty String");
        boolean negative = trimmed.charAt(0) == '-';
        String literal = negative || trimmed.charAt(0) == '+' ? trimmed.substring(1) : trimmed;
        if (literal.equals("NaN")) return Double.NaN;
        double magnitude = parseMagnitude(literal, toFloat);
        if (magnitude != magnitude) {
            if (hasTwoPoints(literal)) throw new NumberFormatException("multiple points");
            throw IntegerParser.badInput(in, 10);
        }
        return negative ? -magnitude : magnitude;
    }

    private static double parseMagnitude(String literal, boolean toFloat) {
        if (literal.equals("Infinity")) return Double.POSITIVE_INFINITY;
        if (literal.isEmpty() || "0123456789.".indexOf(literal.charAt(0)) < 0) return Double.NaN;
        int last = literal.length() - 1;
        if ("fFdD".indexOf(literal.charAt(last)) >= 0) literal = literal.substring(0, last);
        boolean isHex = literal.startsWith("0x") || literal.startsWith("0X");
        return isHex ? parseHexadecimal(literal.substring(2), toFloat) : parseDecimal(literal, toFloat);
    }

    private static boolean hasTwoPoints(String literal) {
        int points = 0;
        for (int i = 0; i < literal.length() && "0123456789.".indexOf(literal.charAt(i)) >= 0; i++) {
            if (literal.charAt(i) == '.') points++;
        }
        return points > 1;
    }

    private static int asciiDigit(char c, int radix) { return c < 0x80 ? Latin1.digit(c, radix) : -1; }

    /** Returns NaN if the literal is malformed. */
    private static double parseHexadecimal(String literal, boolean toFloat) {
        int end = Math.max(literal.indexOf('p'), literal.indexOf('P'));
        int point = literal.indexOf('.');
        if (end < (point < 0 ? 1 : 2) || point > end) return Double.NaN;

        long exponent = 0;
        boolean negative = literal.startsWith("-", end + 1);
        int index = negative || literal.startsWith("+", end + 1) ? end + 2 : end + 1;
        do {
            int digit = index < literal.length() ? asciiDigit(literal.charAt(index), 10) : -1;
            if (digit < 0) return Double.NaN;
            exponent = Math.min(10 * exponent + digit, EXPONENT_LIMIT);
        } while (++index < literal.length());
        if (negative) exponent = -exponent;
        if (point >= 0) exponent -= 4L * (end - point - 1);

        long significand = 0;
        for (int i = 0; i < end; i++) {
            if (i == point) continue;
            int digit = asciiDigit(literal.charAt(i), 16);
            if (digit < 0) return Double.NaN;
            if (significand >>> 58 == 0) {
                significand = significand << 4 | digit;
            } else {
                // Digits beyond the precision matter only in that they make a tie round up, so one sticky bit records them.
                significand |= Integer.signum(digit);
                exponent += 4;
            }
        }
        return toFloat
                ? round(significand, exponent, Float.PRECISION, Float.MIN_EXPONENT)
                : round(significand, exponent, Double.PRECISION, Double.MIN_EXPONENT);
    }

    /** Rounds {@code significand * 2^exponent} to the nearest value of a format, ties to even. */
    private static double round(long significand, long exponent, int precision, int minExponent) {
        int width = Long.SIZE - Long.numberOfLeadingZeros(significand);
        int dropped = Math.clamp(Math.max(width - precision, minExponent - precision + 1 - exponent), 0, Long.SIZE - 1);
        if (dropped > 0) {
            significand = significand + (1L << dropped - 1) - 1 + (significand >>> dropped & 1) >>> dropped;
        }
        return Math.scalb((double) significand, Math.clamp(exponent + dropped, Short.MIN_VALUE, Short.MAX_VALUE));
    }
}
