package java.lang;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts strings into pieces. */
final class TextSplitting {
    private static final String METACHARACTERS = ".$|()[{^?*+\\";

    private String[] pieces = new String[8];
    private int count;

    private TextSplitting() {}

    private void add(String piece) {
        if (count == pieces.length) pieces = copy(2 * count);
        pieces[count++] = piece;
    }

    private String[] copy(int capacity) {
        String[] copy = new String[capacity];
        System.arraycopy(pieces, 0, copy, 0, count);
        return copy;
    }

    static String[] split(String text, String regex, int limit, boolean withDelimiters) {
        String literal = literal(regex);
        Matcher matcher = literal == null ? Pattern.compile(regex).matcher(text) : null;
        TextSplitting result = new TextSplitting();
        int rest = 0;
        for (int cuts = 0; limit <= 0 || cuts < limit - 1; ) {
            int start = literal != null ? text.indexOf(literal, rest) : matcher.find() ? matcher.start() : -1;
            if (start < 0) break;
            int end = literal != null ? start + literal.length() : matcher.end();
            // An empty match at the very start makes no piece.
            if (end == 0) continue;
            result.add(text.substring(rest, start));
            if (withDelimiters) result.add(text.substring(start, end));
            rest = end;
            cuts++;
        }
        if (rest == 0) return new String[] {text};
        result.add(text.substring(rest));
        while (limit == 0 && result.count > 0 && result.pieces[result.count - 1].isEmpty()) result.count--;
        return result.copy(result.count);
    }

    /** The only text that a simple regular expression matches, or null. */
    private static String literal(String regex) {
        if (regex.length() == 2 && regex.charAt(0) == '\\') {
            char escaped = regex.charAt(1);
            return escaped < 0x80 && !Character.isLetterOrDigit(escaped) ? regex.substring(1) : null;
        }
        for (int i = 0; i < regex.length(); i++) {
            char c = regex.charAt(i);
            if (METACHARACTERS.indexOf(c) >= 0 || Character.isSurrogate(c)) return null;
        }
        return regex.isEmpty() ? null : regex;
    }

    /** The lines without their terminators. A terminator at the end starts no further line. */
    static String[] lines(String text) {
        TextSplitting result = new TextSplitting();
        for (int start = 0, end; start < text.length(); start = end + (text.startsWith("\r\n", end) ? 2 : 1)) {
            end = start;
            while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') end++;
            result.add(text.substring(start, end));
        }
        return result.copy(result.count);
    }
}
