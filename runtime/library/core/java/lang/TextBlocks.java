package java.lang;

/** The steps that the language applies to text blocks, as {@link String} offers them. */
final class TextBlocks {
    private static final String ESCAPES = "btnfrs'\"\\";
    private static final String ESCAPED = "\b\t\n\f\r '\"\\";

    private TextBlocks() {}

    static String indent(String text, int columns) {
        String padding = " ".repeat(Math.max(columns, 0));
        StringBuilder result = new StringBuilder();
        for (String line : TextSplitting.lines(text)) {
            int removed = Math.clamp(-(long) columns, 0, line.indentation());
            result.append(padding).append(line, removed, line.length()).append('\n');
        }
        return result.toString();
    }

    static String stripIndent(String text) {
        String[] lines = TextSplitting.lines(text);
        boolean endsLine = text.endsWith("\n") || text.endsWith("\r");
        int margin = endsLine ? 0 : Integer.MAX_VALUE;
        for (int i = 0; i < lines.length; i++) {
            if (!lines[i].isBlank() || i == lines.length - 1) margin = Math.min(margin, lines[i].indentation());
        }
        for (int i = 0; i < lines.length; i++) {
            lines[i] = lines[i].isBlank() ? "" : lines[i].substring(margin).stripTrailing();
        }
        return String.join("\n", lines).concat(endsLine ? "\n" : "");
    }

    static String translateEscapes(String text) {
        StringBuilder result = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); ) {
            char c = text.charAt(i++);
            if (c != '\\') {
                result.append(c);
                continue;
            }
            c = i < text.length() ? text.charAt(i++) : '\0';
            if (ESCAPES.indexOf(c) >= 0) {
                result.append(ESCAPED.charAt(ESCAPES.indexOf(c)));
            } else if (isOctal(c)) {
                int code = c - '0';
                int end = Math.min(text.length(), i + (c <= '3' ? 2 : 1));
                while (i < end && isOctal(text.charAt(i))) code = 8 * code + text.charAt(i++) - '0';
                result.append((char) code);
            } else if (c == '\r') {
                if (text.startsWith("\n", i)) i++;
            } else if (c != '\n') {
                String hex = Integer.toHexString(0x10000 | c).substring(1).toUpperCase();
                throw new IllegalArgumentException("Invalid escape sequence: \\" + c + " \\\\u" + hex);
            }
        }
        return result.toString();
    }

    private static boolean isOctal(char c) { return c >= '0' && c <= '7'; }
}
