package java.lang;

/** Unicode's properties of the first 256 code points, which must be known without a JDK. */
final class Latin1 {
    static final int SHARP_S = 0xdf;
    private static final int MICRO = 0xb5;
    private static final int MIDDLE_DOT = 0xb7;
    private static final int SMALL_Y_WITH_DIAERESIS = 0xff;
    private static final int CASE_DISTANCE = 'a' - 'A';

    /** The general category of each code point, counted from 'A'. */
    private static final String TYPES = "PPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPMYYY[YYYVWYZYUYYJJJJJJJJJJYYZZZY"
            + "YBBBBBBBBBBBBBBBBBBBBBBBBBBVYW\\X\\CCCCCCCCCCCCCCCCCCCCCCCCCCVZWZP"
            + "PPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPMY[[[[]Y\\]F^ZQ]\\]ZLL\\CYY\\LF_LLLY"
            + "BBBBBBBBBBBBBBBBBBBBBBBZBBBBBBBCCCCCCCCCCCCCCCCCCCCCCCCZCCCCCCCC";
    /** The directionality of each code point, counted from 'A'. */
    private static final String DIRECTIONS = "JJJJJJJJJLKLMKJJJJJJJJJJJJJJKKKLMNNFFFNNNNNEHEHHDDDDDDDDDDHNNNNN"
            + "NAAAAAAAAAAAAAAAAAAAAAAAAAANNNNNNAAAAAAAAAAAAAAAAAAAAAAAAAANNNNJ"
            + "JJJJJKJJJJJJJJJJJJJJJJJJJJJJJJJJHNFFFFNNNNANNJNNFFDDNANNNDANNNNN"
            + "AAAAAAAAAAAAAAAAAAAAAAANAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAANAAAAAAAA";

    private Latin1() {}

    static int getType(int c) { return TYPES.value[c] - 'A'; }

    static byte getDirectionality(int c) { return (byte) (DIRECTIONS.value[c] - 'A'); }

    /** The two ordinal indicators, which are "other" letters, count as lower case. */
    static boolean isLowerCase(int c) {
        return Character.hasType(c, 1 << Character.LOWERCASE_LETTER | 1 << Character.OTHER_LETTER);
    }

    static boolean isUpperCase(int c) { return getType(c) == Character.UPPERCASE_LETTER; }

    static boolean isWhitespace(int c) { return c <= ' ' && (c >= 0x1c || c >= '\t' && c <= '\r'); }

    static boolean isMirrored(int c) { return "()<>[]{}\u00ab\u00bb".indexOf(c) >= 0; }

    static boolean isIdentifierIgnorable(int c) {
        return Character.hasType(c, 1 << Character.CONTROL | 1 << Character.FORMAT) && !isWhitespace(c);
    }

    static boolean isJavaIdentifierStart(int c) {
        return Character.isLetter(c) || c == '_' || getType(c) == Character.CURRENCY_SYMBOL;
    }

    static boolean isJavaIdentifierPart(int c) {
        return isJavaIdentifierStart(c) || Character.isDigit(c) || isIdentifierIgnorable(c);
    }

    static boolean isUnicodeIdentifierStart(int c) { return Character.isLetter(c); }

    static boolean isUnicodeIdentifierPart(int c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == MIDDLE_DOT || isIdentifierIgnorable(c);
    }

    static int toLowerCase(int c) { return isUpperCase(c) ? c + CASE_DISTANCE : c; }

    static int toUpperCase(int c) {
        if (getType(c) != Character.LOWERCASE_LETTER || c == SHARP_S) return c;
        return c == MICRO ? '\u039c' : c == SMALL_Y_WITH_DIAERESIS ? '\u0178' : c - CASE_DISTANCE;
    }

    static int digit(int c, int radix) {
        int lower = c | CASE_DISTANCE;
        int value = c >= '0' && c <= '9' ? c - '0' : lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : -1;
        return value < radix && radix >= Character.MIN_RADIX && radix <= Character.MAX_RADIX ? value : -1;
    }

    static int getNumericValue(int c) {
        return switch (c) {
            case '\u00b9' -> 1;
            case '\u00b2' -> 2;
            case '\u00b3' -> 3;
            case '\u00bc', '\u00bd', '\u00be' -> -2;
            default -> digit(c, Character.MAX_RADIX);
        };
    }
}
