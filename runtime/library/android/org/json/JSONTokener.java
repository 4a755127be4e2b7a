package org.json;

import java.util.Objects;

/** Reads JSON as leniently as Android: with comments, single quotes, bare words, and octal and hexadecimal numbers. */
public class JSONTokener {
    private static final int END = -1;

    private final String text;
    private int at;

    public JSONTokener(String text) {
        this.text = text != null && text.startsWith("\ufeff") ? text.substring(1) : text;
    }

    public Object nextValue() throws JSONException {
        int c = token();
        if (c == END) throw syntaxError("End of input");
        if (c == '{') return object();
        if (c == '[') return array();
        if (c == '"' || c == '\'') return nextString((char) c);
        at--;
        return literal();
    }

    /** The next character that is neither white space nor in a comment. */
    private int token() throws JSONException {
        while (at < text.length()) {
            if (text.startsWith("/*", at)) {
                int end = text.indexOf("*/", at += 2);
                if (end < 0) throw syntaxError("Unterminated comment");
                at = end + 2;
            } else if (text.startsWith("//", at) || text.startsWith("#", at)) {
                until("");
            } else if (" \t\r\n".indexOf(text.charAt(at++)) < 0) {
                return text.charAt(at - 1);
            }
        }
        return END;
    }

    private JSONObject object() throws JSONException {
        JSONObject object = new JSONObject();
        int c = token();
        if (c == '}') return object;
        if (c != END) at--;
        do {
            Object name = nextValue();
            if (!(name instanceof String key)) {
                throw syntaxError("Names must be strings, but " + name + " is of type " + name.getClass().getName());
            }
            c = token();
            if (c != ':' && c != '=') throw syntaxError("Expected ':' after " + key);
            if (text.startsWith(">", at)) at++;
            object.put(key, nextValue());
        } while ((c = token()) == ',' || c == ';');
        if (c != '}') throw syntaxError("Unterminated object");
        return object;
    }

    /** An element that is left out, as in {@code [1,,2]}, is null. */
    private JSONArray array() throws JSONException {
        JSONArray array = new JSONArray();
        int c;
        do {
            c = token();
            if (c == ']' && array.length() == 0) break;
            if (c == END || c == ']' || c == ',' || c == ';') {
                array.put(null);
            } else {
                at--;
                array.put(nextValue());
                c = token();
            }
        } while (c == ',' || c == ';');
        if (c != ']') throw syntaxError("Unterminated array");
        return array;
    }

    private Object literal() throws JSONException {
        String word = until("{}[]/\\:,=;# \t\f");
        if (word.isEmpty()) throw syntaxError("Expected literal value");
        if (word.equalsIgnoreCase("null")) return JSONObject.NULL;
        if (Coercion.toBoolean(word) != null) return Coercion.toBoolean(word);
        int radix = word.regionMatches(true, 0, "0x", 0, 2) ? 16 : word.startsWith("0") ? 8 : 10;
        try {
            long whole = Long.parseLong(radix == 16 ? word.substring(2) : word, radix);
            return whole == (int) whole ? (Object) (int) whole : (Object) whole;
        } catch (NumberFormatException notWhole) {
            return Objects.requireNonNullElse(Coercion.toNumber(word), word);
        }
    }

    public String nextString(char quote) throws JSONException {
        StringBuilder string = new StringBuilder();
        while (more()) {
            char c = next();
            if (c == quote) return string.toString();
            string.append(c == '\\' ? escaped() : c);
        }
        throw syntaxError("Unterminated string");
    }

    private char escaped() throws JSONException {
        if (!more()) throw syntaxError("Unterminated escape sequence");
        char c = next();
        if (c != 'u') return "tbnrf".indexOf(c) < 0 ? c : "\t\b\n\r\f".charAt("tbnrf".indexOf(c));
        if (at + 4 > text.length()) throw syntaxError("Unterminated escape sequence");
        String digits = next(4);
        try {
            return (char) Integer.parseInt(digits, 16);
        } catch (NumberFormatException malformed) {
            throw syntaxError("Invalid escape sequence: " + digits);
        }
    }

    /** The text before one of these characters, or the end of the line. */
    private String until(String stops) {
        int start = at;
        for (char c; more() && (c = text.charAt(at)) != '\r' && c != '\n' && stops.indexOf(c) < 0; ) at++;
        return text.substring(start, at);
    }

    public boolean more() { return at < text.length(); }
    public char next() { return more() ? text.charAt(at++) : 0; }
    public char nextClean() throws JSONException { return (char) Math.max(token(), 0); }
    public String nextTo(String stops) { return until(stops).trim(); }
    public String nextTo(char stop) { return nextTo(String.valueOf(stop)); }
    public void back() { at = Math.max(at - 1, 0); }
    public JSONException syntaxError(String message) { return new JSONException(message + this); }

    public String next(int length) throws JSONException {
        if (at + length > text.length()) throw syntaxError(length + " is out of bounds");
        return text.substring(at, at += length);
    }

    @Override
    public String toString() { return " at character " + at + " of " + text; }
}
