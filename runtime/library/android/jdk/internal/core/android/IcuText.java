package jdk.internal.core.android;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A cursor in a regular expression of ICU, which reads its characters and escapes. */
class IcuText {
    final String text;
    int at;
    /** Those of {@link Pattern} that hold at the cursor. */
    int flags;

    IcuText(String text, int flags) {
        this.text = text;
        this.flags = flags;
    }

    final boolean has(int flag) { return (flags & flag) != 0; }
    final boolean hasMore() { return at < text.length(); }
    final boolean isAt(String token) { return text.startsWith(token, at); }
    final boolean isAtAny(String chars) { return hasMore() && chars.indexOf(text.charAt(at)) >= 0; }

    final boolean take(String token) {
        if (!isAt(token)) return false;
        at += token.length();
        return true;
    }

    final int next() {
        if (!hasMore()) throw syntaxError();
        int c = text.codePointAt(at);
        at += Character.charCount(c);
        return c;
    }

    /** The text before the next {@code end}, which is passed. */
    final String upTo(char end) {
        int start = at;
        while (next() != end) continue;
        return text.substring(start, at - 1);
    }

    /** Passes white space and comments, where the flags allow them. */
    final IcuText skipBlanks() {
        while (has(Pattern.COMMENTS) && isAtAny(" \t\n\u000b\f\r#")) {
            if (next() != '#') continue;
            while (hasMore() && !isAtAny("\n\r\u0085\u2028")) at++;
        }
        return this;
    }

    /** Gives -1 if there is no digit. */
    final int number(int radix, int mostDigits) {
        int value = -1;
        for (int i = 0; i < mostDigits && hasMore() && text.charAt(at) < 0x80; i++, at++) {
            int digit = Character.digit(text.charAt(at), radix);
            if (digit < 0) break;
            value = Math.max(value, 0) * radix + digit;
        }
        return value;
    }

    /** The character that the text after a backslash stands for. An unknown letter stands for itself. */
    final int escaped() {
        int c = next(), control = "aefnrt".indexOf(c);
        if (control >= 0) return "\u0007\u001b\f\n\r\t".charAt(control);
        int value = switch (c) {
            case 'c' -> next() & 0x1f;
            case '0' -> number(8, isAtAny("0123") ? 3 : 2);
            case 'u' -> withLowSurrogate(hexadecimal(4));
            case 'U' -> hexadecimal(8);
            case 'x' -> take("{") ? closed(number(16, 8)) : number(16, 2);
            case 'N' -> take("{") ? named(upTo('}')) : -1;
            default -> c;
        };
        if (!Character.isValidCodePoint(value)) throw error("Unrecognized backslash escape sequence in pattern");
        return value;
    }

    private int closed(int value) { return take("}") ? value : -1; }

    private int hexadecimal(int digits) {
        int start = at, value = number(16, digits);
        return at - start == digits ? value : -1;
    }

    private int withLowSurrogate(int high) {
        int start = at, low = Character.isHighSurrogate((char) high) && take("\\u") ? hexadecimal(4) : -1;
        if (Character.isLowSurrogate((char) low)) return Character.toCodePoint((char) high, (char) low);
        at = start;
        return high;
    }

    private static int named(String name) {
        try {
            return Character.codePointOf(name);
        } catch (IllegalArgumentException unknown) {
            return -1;
        }
    }

    /** The JDK's text for just this character, inside a set or outside. */
    static String literal(int c) {
        boolean isPlain = c >= 0x80 ? !Character.isSurrogate((char) c) : Character.isLetterOrDigit(c);
        return isPlain ? Character.toString(c) : "\\x{" + Integer.toHexString(c) + "}";
    }

    final PatternSyntaxException syntaxError() { return error("Syntax error in regexp pattern"); }

    final PatternSyntaxException error(String description) { return new PatternSyntaxException(description, text, at); }
}
