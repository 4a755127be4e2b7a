package jdk.internal.core.android.app;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** A part of a compiled XML file or resource table: a type, a header, and a body that may hold further chunks. */
record Chunk(ByteBuffer bytes) {
    private static final int COMMON_HEADER = 8;

    static Chunk of(byte[] file) { return new Chunk(ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN)); }

    int u8(int at) { return bytes.get(at) & 0xff; }
    int u16(int at) { return bytes.getChar(at); }
    int i32(int at) { return bytes.getInt(at); }
    int type() { return u16(0); }
    int body() { return u16(2); }
    int size() { return bytes.limit(); }

    List<Chunk> children() {
        List<Chunk> children = new ArrayList<>();
        for (int at = body(), length; at <= size() - COMMON_HEADER; at += length) {
            length = i32(at + 4);
            if (length < COMMON_HEADER || length > size() - at) break;
            children.add(new Chunk(bytes.slice(at, length).order(ByteOrder.LITTLE_ENDIAN)));
        }
        return children;
    }
}
