package java.lang;

import java.util.Locale;

/** Upper and lower case of whole strings, where a char may become several, or depend on its neighbours. */
final class TextCase {
    private static final char CAPITAL_I_WITH_DOT = '\u0130';
    private static final char CAPITAL_SIGMA = '\u03a3';

    private TextCase() {}

    static int compare(String a, String b) {
        int common = Math.min(a.length(), b.length());
        // As on HotSpot, surrogates count singly against text in Latin-1.
        boolean joinsPairs = a.coder == Chars.UTF16 && b.coder == Chars.UTF16;
        for (int i = 0; i < common; i++) {
            if (a.charAt(i) == b.charAt(i)) continue;
            int difference = joinsPairs ? fold(codePointAround(a, i)) - fold(codePointAround(b, i))
                    : fold(a.charAt(i)) - fold(b.charAt(i));
            if (difference != 0) return difference;
        }
        return a.length() - b.length();
    }

    private static int codePointAround(String text, int index) {
        return Character.isLowSurrogate(text.charAt(index)) ? text.codePointBefore(index + 1) : text.codePointAt(index);
    }

    private static int fold(int c) { return Character.toLowerCase(Character.toUpperCase(c)); }

    /** Converts by the rules of a locale, or by the common ones if it is null. */
    static String convert(String text, boolean toUpper, Locale locale) {
        Locale special = locale != null && hasOwnRules(locale.getLanguage()) ? locale : null;
        String ascii = special == null && text.coder == Chars.LATIN1 ? convertAscii(text, toUpper ? 'a' : 'A') : null;
        return ascii != null ? ascii : convertAny(text, toUpper, special);
    }

    /** Flips the case of the 26 letters from {@code first} on. Returns null if the text is not all ASCII. */
    private static String convertAscii(String text, char first) {
        byte[] bytes = new byte[text.value.length];
        int all = 0;
        for (int i = 0; i < bytes.length; i++) {
            int c = text.value[i];
            all |= c;
            bytes[i] = (byte) ((char) (c - first) < 26 ? c ^ ('a' - 'A') : c);
        }
        return all < 0 ? null : TextSearch.sameBytes(bytes, text.value) ? text : new String(bytes, Chars.LATIN1);
    }

    private static String convertAny(String text, boolean toUpper, Locale special) {
        StringBuilder result = new StringBuilder(text.length());
        for (int i = 0, c; i < text.length(); i += Character.charCount(c)) {
            c = text.codePointAt(i);
            if (toUpper) {
                appendUpper(result, text, i, c, special);
            } else {
                appendLower(result, text, i, c, special);
            }
        }
        String converted = result.toString();
        return converted.equals(text) ? text : converted;
    }

    private static boolean hasOwnRules(String language) {
        return language.equals("tr") || language.equals("az") || language.equals("lt");
    }

    private static void appendUpper(StringBuilder result, String text, int index, int c, Locale special) {
        int upper = special != null
                ? ConditionalSpecialCasing.toUpperCaseEx(text, index, special)
                : Character.toUpperCaseEx(c);
        if (upper != Character.ERROR) {
            result.appendCodePoint(upper);
        } else if (special != null) {
            result.append(ConditionalSpecialCasing.toUpperCaseCharArray(text, index, special));
        } else {
            result.append(Character.toUpperCaseCharArray(c));
        }
    }

    private static void appendLower(StringBuilder result, String text, int index, int c, Locale special) {
        // A sigma has another form at the end of a word, in every language.
        Locale rules = special == null && c == CAPITAL_SIGMA ? Locale.ROOT : special;
        if (rules != null) {
            int lower = ConditionalSpecialCasing.toLowerCaseEx(text, index, rules);
            result.append(lower != Character.ERROR
                    ? Character.toChars(lower)
                    : ConditionalSpecialCasing.toLowerCaseCharArray(text, index, rules));
        } else if (c == CAPITAL_I_WITH_DOT) {
            result.append("i\u0307");
        } else {
            result.appendCodePoint(Character.toLowerCase(c));
        }
    }
}
