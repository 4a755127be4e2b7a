package android.text;

import java.util.regex.Pattern;

/** Android's helpers for plain text. */
public class TextUtils {
    private TextUtils() {}

    public static boolean isEmpty(CharSequence text) { return text == null || text.length() == 0; }

    public static boolean equals(CharSequence first, CharSequence second) {
        return first == second || first != null && second != null && first.toString().contentEquals(second);
    }

    public static boolean isDigitsOnly(CharSequence text) {
        for (int i = 0; i < text.length(); ) {
            int codePoint = Character.codePointAt(text, i);
            if (!Character.isDigit(codePoint)) return false;
            i += Character.charCount(codePoint);
        }
        return true;
    }

    public static int getTrimmedLength(CharSequence text) { return text.toString().trim().length(); }

    public static String join(CharSequence delimiter, Object[] items) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < items.length; i++) text.append(i == 0 ? "" : delimiter).append(items[i]);
        return text.toString();
    }

    public static String join(CharSequence delimiter, Iterable<?> items) {
        StringBuilder text = new StringBuilder();
        CharSequence before = "";
        for (Object item : items) {
            text.append(before).append(item);
            before = delimiter;
        }
        return text.toString();
    }

    public static String[] split(String text, String expression) {
        return text.isEmpty() ? new String[0] : text.split(expression, -1);
    }

    public static String[] split(String text, Pattern pattern) {
        return text.isEmpty() ? new String[0] : pattern.split(text, -1);
    }

    public static CharSequence concat(CharSequence... texts) { return texts.length == 1 ? texts[0] : join("", texts); }

    public static String substring(CharSequence text, int start, int end) { return text.toString().substring(start, end); }

    public static void getChars(CharSequence text, int start, int end, char[] destination, int offset) {
        text.toString().getChars(start, end, destination, offset);
    }

    public static int indexOf(CharSequence text, char wanted) { return text.toString().indexOf(wanted); }

    public static int indexOf(CharSequence text, char wanted, int start) { return text.toString().indexOf(wanted, start); }

    public static int indexOf(CharSequence text, CharSequence wanted) { return text.toString().indexOf(wanted.toString()); }

    public static int lastIndexOf(CharSequence text, char wanted) { return text.toString().lastIndexOf(wanted); }

    public static boolean regionMatches(CharSequence first, int start, CharSequence second, int otherStart, int length) {
        return substring(first, start, start + length).equals(substring(second, otherStart, otherStart + length));
    }

    public static String htmlEncode(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("'", "&#39;")
                .replace("\"", "&quot;");
    }
}
