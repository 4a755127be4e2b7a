package java.lang;

import jdk.internal.core.Charsets;

/** Android encodes the simplest charsets char by char, with no regard for pairs of surrogates. */
final class TextCodecAndroidPatch {
    private static byte[] encodeBuiltIn(String text, String name) {
        if (Charsets.isUtf8(name)) return Utf8.encode(text);
        if (name.equalsIgnoreCase("UTF-16BE")) return bigEndian(text);
        if (!Charsets.isLatin1(name) && !Charsets.isAscii(name)) return null;
        int highest = Charsets.isAscii(name) ? 0x7f : 0xff;
        byte[] bytes = new byte[text.length()];
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) (text.charAt(i) <= highest ? text.charAt(i) : '?');
        return bytes;
    }

    private static byte[] bigEndian(String text) {
        byte[] bytes = new byte[2 * text.length()];
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) (text.charAt(i / 2) >> (i % 2 == 0 ? 8 : 0));
        return bytes;
    }
}
