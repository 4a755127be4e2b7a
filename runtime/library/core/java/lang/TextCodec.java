package java.lang;

import java.io.UnsupportedEncodingException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import jdk.internal.core.Charsets;

/** Converts between strings and bytes. UTF-8, Latin-1 and ASCII are done here, and other charsets by the JDK. */
final class TextCodec {
    private TextCodec() {}

    static String fromCodePoints(int[] codePoints, int offset, int count) {
        Chars.checkSpan(offset, count, codePoints.length);
        StringBuilder text = new StringBuilder(count);
        for (int i = 0; i < count; i++) text.appendCodePoint(codePoints[offset + i]);
        return text.toString();
    }

    static String fromLowBytes(byte[] bytes, int highByte, int offset, int count) {
        Chars.checkSpan(offset, count, bytes.length);
        if ((byte) highByte == 0) return Chars.toString(bytes, Chars.LATIN1, offset, count);
        char[] chars = new char[count];
        for (int i = 0; i < count; i++) chars[i] = (char) (highByte << 8 | bytes[offset + i] & 0xff);
        return String.valueOf(chars);
    }

    static String decode(byte[] bytes, int offset, int length, String name) throws UnsupportedEncodingException {
        String text = decodeBuiltIn(bytes, offset, length, name);
        return text != null ? text : decode(bytes, offset, length, Charsets.named(name));
    }

    static String decode(byte[] bytes, int offset, int length, Charset charset) {
        String text = decodeBuiltIn(bytes, offset, length, charset.name());
        if (text != null) return text;
        try {
            return charset.newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .onUnmappableCharacter(CodingErrorAction.REPLACE)
                    .decode(ByteBuffer.wrap(bytes, offset, length))
                    .toString();
        } catch (CharacterCodingException replacedByRequest) {
            throw new Error(replacedByRequest);
        }
    }

    /** Returns null for a charset that is not built in. */
    private static String decodeBuiltIn(byte[] bytes, int offset, int length, String name) {
        Chars.checkSpan(offset, length, bytes.length);
        if (Charsets.isUtf8(name)) return Utf8.decode(bytes, offset, length);
        if (Charsets.isLatin1(name)) return fromLowBytes(bytes, 0, offset, length);
        if (!Charsets.isAscii(name)) return null;
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = bytes[offset + i] >= 0 ? (char) bytes[offset + i] : '\ufffd';
        return String.valueOf(chars);
    }

    static byte[] encode(String text, String name) throws UnsupportedEncodingException {
        byte[] bytes = encodeBuiltIn(text, name);
        return bytes != null ? bytes : encode(text, Charsets.named(name));
    }

    static byte[] encode(String text, Charset charset) {
        byte[] bytes = encodeBuiltIn(text, charset.name());
        if (bytes != null) return bytes;
        try {
            return encode(text, charset, CodingErrorAction.REPLACE);
        } catch (CharacterCodingException replacedByRequest) {
            throw new Error(replacedByRequest);
        }
    }

    static byte[] encode(String text, Charset charset, CodingErrorAction onError) throws CharacterCodingException {
        ByteBuffer encoded = charset.newEncoder()
                .onMalformedInput(onError)
                .onUnmappableCharacter(onError)
                .encode(CharBuffer.wrap(text.toCharArray()));
        return Chars.slice(encoded.array(), 0, encoded.limit());
    }

    /** Returns null for a charset that is not built in. */
    private static byte[] encodeBuiltIn(String text, String name) {
        if (Charsets.isUtf8(name)) return Utf8.encode(text);
        if (!Charsets.isLatin1(name) && !Charsets.isAscii(name)) return null;
        int highest = Charsets.isAscii(name) ? 0x7f : 0xff;
        byte[] bytes = new byte[text.codePointCount(0, text.length())];
        for (int i = 0, size = 0; size < bytes.length; size++) {
            int c = text.codePointAt(i);
            i += Character.charCount(c);
            bytes[size] = (byte) (c <= highest ? c : '?');
        }
        return bytes;
    }
}
