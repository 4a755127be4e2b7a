package jdk.internal.core.android.app;

import java.nio.charset.StandardCharsets;

/** The strings that a compiled file refers to by index. Each is decoded when it is asked for. */
record StringPool(Chunk chunk) {
    static final int TYPE = 1;
    private static final int IS_UTF8 = 0x100;

    /** Null for an index that is out of range, as -1 is. */
    String get(int index) {
        if (index < 0 || index >= chunk.i32(8)) return null;
        int at = chunk.i32(20) + chunk.i32(chunk.body() + 4 * index);
        return (chunk.i32(16) & IS_UTF8) != 0 ? utf8(at) : utf16(at);
    }

    /** Two lengths come first, in characters and in bytes. The top bit of each says that it takes two bytes. */
    private String utf8(int at) {
        at += chunk.u8(at) < 0x80 ? 1 : 2;
        int length = chunk.u8(at++);
        if (length >= 0x80) length = (length & 0x7f) << 8 | chunk.u8(at++);
        byte[] text = new byte[length];
        chunk.bytes().get(at, text);
        return new String(text, StandardCharsets.UTF_8);
    }

    private String utf16(int at) {
        int length = chunk.u16(at);
        if (length >= 0x8000) length = (length & 0x7fff) << 16 | chunk.u16(at += 2);
        StringBuilder text = new StringBuilder();
        while (length-- > 0) text.append((char) chunk.u16(at += 2));
        return text.toString();
    }
}
