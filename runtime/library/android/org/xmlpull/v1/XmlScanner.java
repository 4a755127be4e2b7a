package org.xmlpull.v1;

import java.io.UnsupportedEncodingException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.internal.core.Refusal;

/** The characters of a document, and the words that they form. */
final class XmlScanner {
    private static final Pattern ENCODING = Pattern.compile("<\\?xml[^>]*encoding\\s*=\\s*['\"]([^'\"]+)");

    private final XmlPullParser parser;
    private final String text;
    final Map<String, String> entities =
            new HashMap<>(Map.of("lt", "<", "gt", ">", "amp", "&", "apos", "'", "quot", "\""));
    private int at;

    XmlScanner(XmlPullParser parser, String document) {
        this.parser = parser;
        text = document.replace("\r\n", "\n").replace('\r', '\n');
        accept("\ufeff");
    }

    /** Without an encoding, the byte order mark or the declaration names one. */
    static String decode(byte[] bytes, String encoding) throws UnsupportedEncodingException {
        if (encoding != null) return new String(bytes, encoding);
        String start = new String(bytes, 0, Math.min(bytes.length, 200), StandardCharsets.ISO_8859_1);
        if (start.startsWith("\u00fe\u00ff") || start.startsWith("\0<")) return new String(bytes, "UTF-16BE");
        if (start.startsWith("\u00ff\u00fe") || start.startsWith("<\0")) return new String(bytes, "UTF-16LE");
        Matcher declared = ENCODING.matcher(start);
        return new String(bytes, declared.lookingAt() ? declared.group(1) : "UTF-8");
    }

    boolean isAtEnd() { return at == text.length(); }
    int line() { return 1 + (int) text.chars().limit(at).filter(c -> c == '\n').count(); }
    int column() { return at - text.lastIndexOf('\n', at - 1); }
    XmlPullParserException error(String message) { return new XmlPullParserException(message, parser, null); }

    boolean accept(String word) {
        boolean isNext = text.startsWith(word, at);
        if (isNext) at += word.length();
        return isNext;
    }

    /** The same, after any white space. */
    boolean acceptToken(String word) {
        while (!isAtEnd() && text.charAt(at) <= ' ') at++;
        return accept(word);
    }

    void expect(String word) throws XmlPullParserException {
        if (!acceptToken(word)) throw error("expected: '" + word + "'");
    }

    String name() throws XmlPullParserException {
        int start = at;
        while (!isAtEnd() && isInName(text.charAt(at), at == start)) at++;
        if (at == start) throw error("name expected");
        return text.substring(start, at);
    }

    private static boolean isInName(char c, boolean isFirst) {
        return Character.isLetter(c) || c == '_' || c == ':' || c >= 0xc0 || !isFirst && "0123456789-.".indexOf(c) >= 0;
    }

    String attributeValue() throws XmlPullParserException {
        String quote = acceptToken("'") ? "'" : accept("\"") ? "\"" : null;
        if (quote == null) throw error("attr value delimiter missing!");
        StringBuilder value = new StringBuilder();
        while (!accept(quote)) {
            if (isAtEnd() || accept("<")) throw error("unterminated attribute value");
            value.append(accept("&") ? entity() : accept("\n") ? ' ' : text.charAt(at++));
        }
        return value.toString();
    }

    /** The text before the next tag, without comments and processing instructions. */
    String content() throws XmlPullParserException {
        StringBuilder content = new StringBuilder();
        while (!isAtEnd()) {
            if (text.charAt(at) != '<') content.append(accept("&") ? entity() : text.charAt(at++));
            else if (accept("<![CDATA[")) content.append(until("]]>"));
            else if (accept("<!--")) until("-->");
            else if (accept("<?")) until("?>");
            else if (!accept("<!DOCTYPE")) break;
            else if (until(">").contains("[")) throw Refusal.of("declarations in a DOCTYPE without --framework");
        }
        return content.toString();
    }

    private String until(String end) throws XmlPullParserException {
        int start = at, found = text.indexOf(end, at);
        if (found < 0) throw error("Unexpected EOF");
        at = found + end.length();
        return text.substring(start, found);
    }

    private String entity() throws XmlPullParserException {
        String name = until(";");
        if (entities.containsKey(name)) return entities.get(name);
        if (!name.startsWith("#")) throw error("unresolved: &" + name + ";");
        try {
            boolean isHex = name.startsWith("#x");
            return Character.toString(Integer.parseInt(name.substring(isHex ? 2 : 1), isHex ? 16 : 10));
        } catch (IllegalArgumentException malformed) {
            throw error("Invalid character reference: &" + name);
        }
    }
}
