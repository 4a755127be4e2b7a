package java.lang;

/** UTF-8, with the replacements that Java makes for what cannot be encoded or decoded. */
final class Utf8 {
    private static final char REPLACEMENT = '\ufffd';

    private Utf8() {}

    /** How many bytes from an offset on are ASCII. */
    static int asciiPrefix(byte[] bytes, int offset, int length) {
        int count = length > 2 * Long.BYTES ? TextSearch.skipAsciiWords(bytes, offset, length) : 0;
        while (count < length && bytes[offset + count] >= 0) count++;
        return count;
    }

    static byte[] encode(String text) {
        int length = text.length();
        if (text.coder == Chars.LATIN1 && asciiPrefix(text.value, 0, length) == length) {
            return Chars.slice(text.value, 0, length);
        }
        byte[] bytes = new byte[(int) Math.min(3L * length, Integer.MAX_VALUE)];
        int size = 0;
        for (int i = 0; i < length; ) {
            int c = text.codePointAt(i);
            i += Character.charCount(c);
            if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) c = '?';
            int trailing = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
            bytes[size++] = (byte) (trailing == 0 ? c : 0xff80 >> trailing | c >> 6 * trailing);
            while (trailing-- > 0) bytes[size++] = (byte) (0x80 | c >> 6 * trailing & 0x3f);
        }
        return Chars.slice(bytes, 0, size);
    }

    private static int highestAfter(int lead) { return lead == 0xf4 ? 0x8f : 0xbf; }

    static String decode(byte[] source, int offset, int length) {
        Chars.checkSpan(offset, length, source.length);
        byte[] bytes = Chars.slice(source, offset, length);
        if (asciiPrefix(bytes, 0, length) == length) return new String(bytes, Chars.LATIN1);
        char[] chars = new char[length];
        int size = 0;
        for (int i = 0; i < length; ) {
            int lead = bytes[i++] & 0xff;
            int missing = lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
            int c = lead < 0x80 ? lead : missing == 0 ? REPLACEMENT : lead & 0x3f >> missing;
            // The second byte's range rules out overlong forms, and code points past the last.
            int lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
            int highest = highestAfter(lead);
            for (; missing > 0 && i < length; missing--) {
                if ((bytes[i] & 0xff) < lowest || (bytes[i] & 0xff) > highest) break;
                c = c << 6 | bytes[i++] & 0x3f;
                lowest = 0x80;
                highest = 0xbf;
            }
            if (missing > 0 || c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) c = REPLACEMENT;
            size += Character.toChars(c, chars, size);
        }
        return Chars.toString(chars, 0, size);
    }
}
