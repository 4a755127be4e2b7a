package java.lang;

/** Prints integers. */
final class IntegerText {
    private static final int MOST_DECIMAL_DIGITS = 19;

    private IntegerText() {}

    static char digit(int value) { return (char) (value < 10 ? '0' + value : 'a' - 10 + value); }

    static String decimal(long number) {
        byte[] bytes = new byte[decimalLength(number)];
        putDecimal(number, bytes, bytes.length);
        return new String(bytes, Chars.LATIN1);
    }

    // Magnitudes are kept negative, because the least long has no positive one.

    /** The length of a number's decimal form, with its sign. */
    static int decimalLength(long number) {
        long magnitude = number < 0 ? number : -number;
        int digits = 1;
        for (long bound = -10; magnitude <= bound && digits < MOST_DECIMAL_DIGITS; bound *= 10) digits++;
        return digits + (int) (number >>> 63);
    }

    /** Writes a number in Latin-1, so that it ends just before an index. Returns where it starts. */
    static int putDecimal(long number, byte[] bytes, int end) {
        long magnitude = number < 0 ? number : -number;
        while (magnitude <= -10) {
            long rest = magnitude / 100;
            int pair = (int) (rest * 100 - magnitude);
            // For values below 100, this equals pair / 10.
            int tens = pair * 103 >> 10;
            bytes[--end] = (byte) ('0' + pair - 10 * tens);
            bytes[--end] = (byte) ('0' + tens);
            magnitude = rest;
        }
        if (magnitude != 0 || number == 0) bytes[--end] = (byte) ('0' - magnitude);
        if (number < 0) bytes[--end] = '-';
        return end;
    }

    static String signed(long number, int radix) {
        return number < 0 ? "-" + unsigned(-number, radix) : unsigned(number, radix);
    }

    static String unsigned(long number, int radix) {
        if (radix < Character.MIN_RADIX || radix > Character.MAX_RADIX) radix = 10;
        byte[] bytes = new byte[Long.SIZE];
        int start = bytes.length;
        do {
            long rest = Long.divideUnsigned(number, radix);
            bytes[--start] = (byte) digit((int) (number - rest * radix));
            number = rest;
        } while (number != 0);
        return Chars.toString(bytes, Chars.LATIN1, start, bytes.length - start);
    }

    /** An unsigned number in a radix that is a power of two. */
    static String bitGroups(long number, int width) {
        byte[] bytes = new byte[(Long.SIZE - Long.numberOfLeadingZeros(number | 1) + width - 1) / width];
        for (int i = bytes.length - 1; i >= 0; i--, number >>>= width) {
            bytes[i] = (byte) digit((int) number & (1 << width) - 1);
        }
        return new String(bytes, Chars.LATIN1);
    }
}
