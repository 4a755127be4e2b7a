package jdk.internal.core;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** The VM's standard input, buffered. */
public final class StandardInput extends InputStream {
    private static final int BUFFER_SIZE = 8192;

    private byte[] buffer;
    private int position;
    private int limit;

    public StandardInput() {}

    /** Makes at least one byte available, unless the input has ended. */
    private boolean fill() throws IOException {
        if (position < limit) return true;
        if (buffer == null) buffer = new byte[BUFFER_SIZE];
        int count = readBytes(buffer, 0, BUFFER_SIZE);
        if (count < 0) throw new IOException("cannot read standard input");
        position = 0;
        limit = count;
        return count > 0;
    }

    @Override
    public synchronized int read() throws IOException { return fill() ? buffer[position++] & 0xff : -1; }

    @Override
    public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length == 0) return 0;
        if (!fill()) return -1;
        int count = Math.min(length, limit - position);
        System.arraycopy(buffer, position, bytes, offset, count);
        position += count;
        return count;
    }

    @Override
    public synchronized int available() { return limit - position; }

    /** Returns how many bytes were read: 0 at the end of the input, and -1 on a failure. */
    private static native int readBytes(byte[] bytes, int offset, int length);
}
