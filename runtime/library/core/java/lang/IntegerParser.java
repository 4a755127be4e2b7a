package java.lang;

import java.util.Objects;

/** Parses integers of every width. The parameter {@code max}, the type's greatest value, says which width is meant. */
final class IntegerParser {
    /** Below this, a magnitude takes another digit of any radix with no overflow. */
    private static final long SAFE_MAGNITUDE = Long.MAX_VALUE / (Character.MAX_RADIX + 1);
    private static final int SAFE_DIGITS = 18;

    private IntegerParser() {}

    static long parse(String text, int radix, long max) {
        long plain = radix == 10 && text != null ? plainDecimal(text) : -1;
        return plain >= 0 && plain <= max ? plain : parse(text, radix, max, false);
    }

    /** The value of ASCII digits that are too few to overflow; -1 for any other text. */
    private static long plainDecimal(String text) {
        byte[] digits = text.value;
        if (text.coder != Chars.LATIN1 || digits.length == 0 || digits.length > SAFE_DIGITS) return -1;
        long value = 0;
        for (byte digit : digits) {
            if (digit < '0' || digit > '9') return -1;
            value = value * 10 + (digit - '0');
        }
        return value;
    }

    static long parse(CharSequence text, int begin, int end, int radix, long max) {
        return parse(range(text, begin, end), radix, max, true);
    }

    static String range(CharSequence text, int begin, int end) {
        Objects.checkFromToIndex(begin, end, text.length());
        return text.subSequence(begin, end).toString();
    }

    private static long parse(String text, int radix, long max, boolean reportsIndex) {
        checkArguments(text, radix);
        boolean negative = text.charAt(0) == '-';
        // The magnitude is kept negative, because the least value has no positive one.
        long least = negative ? -max - 1 : -max;
        long magnitude = 0;
        int index = negative || text.charAt(0) == '+' ? 1 : 0;
        do {
            int digit = index < text.length() ? Character.digit(text.charAt(index), radix) : -1;
            boolean wraps = magnitude < -SAFE_MAGNITUDE && magnitude < (least + digit) / radix;
            magnitude = magnitude * radix - digit;
            if (digit < 0 || wraps || magnitude < least) {
                throw reportsIndex ? badIndex(text, index) : badInput(text, radix);
            }
        } while (++index < text.length());
        return negative ? magnitude : -magnitude;
    }

    static long parseUnsigned(String text, int radix, long max) {
        checkArguments(text, radix);
        if (text.charAt(0) == '-') {
            throw new NumberFormatException("Illegal leading minus sign on unsigned string " + text + ".");
        }
        long value = 0;
        int index = text.charAt(0) == '+' ? 1 : 0;
        do {
            int digit = index < text.length() ? Character.digit(text.charAt(index), radix) : -1;
            if (digit < 0) throw badInput(text, radix);
            if (Long.compareUnsigned(value, Long.divideUnsigned(max - digit, radix)) > 0) {
                String type = max < 0 ? "long" : "int";
                throw new NumberFormatException("String value " + text + " exceeds range of unsigned " + type + ".");
            }
            value = value * radix + digit;
        } while (++index < text.length());
        return value;
    }

    /** Parses a byte or a short. */
    static int parseNarrow(String text, int radix, int max) {
        int value = Integer.parseInt(text, radix);
        if (value <= max && value >= ~max) return value;
        throw new NumberFormatException("Value out of range. Value:\"" + text + "\" Radix:" + radix);
    }

    /** Parses a number whose prefix gives its radix. */
    static long decode(String nm, long max) {
        if (nm.isEmpty()) throw new NumberFormatException("Zero length string");
        boolean negative = nm.startsWith("-");
        String digits = negative || nm.startsWith("+") ? nm.substring(1) : nm;
        int hexPrefix = digits.startsWith("0x") || digits.startsWith("0X") ? 2 : digits.startsWith("#") ? 1 : 0;
        int radix = hexPrefix > 0 ? 16 : digits.startsWith("0") && digits.length() > 1 ? 8 : 10;
        digits = digits.substring(radix == 8 ? 1 : hexPrefix);
        if (digits.startsWith("-") || digits.startsWith("+")) {
            throw new NumberFormatException("Sign character in wrong position");
        }
        return parse(negative ? "-" + digits : digits, radix, max);
    }

    /** Decodes a byte or a short. */
    static int decodeNarrow(String text, int max) {
        int value = (int) decode(text, Integer.MAX_VALUE);
        if (value <= max && value >= ~max) return value;
        throw new NumberFormatException("Value " + value + " out of range from input " + text);
    }

    private static void checkArguments(String text, int radix) {
        if (text == null || radix < Character.MIN_RADIX || radix > Character.MAX_RADIX || text.isEmpty()) {
            throw badInput(text, radix);
        }
    }

    static NumberFormatException badInput(String text, int radix) {
        return new NumberFormatException(
                text == null ? "Cannot parse null string"
                : radix < Character.MIN_RADIX ? "radix " + radix + " less than Character.MIN_RADIX"
                : radix > Character.MAX_RADIX ? "radix " + radix + " greater than Character.MAX_RADIX"
                : "For input string: \"" + text + (radix == 10 ? "\"" : "\" under radix " + radix));
    }

    private static NumberFormatException badIndex(String text, int index) {
        return new NumberFormatException("Error at index " + index + " in: \"" + text + "\"");
    }
}
