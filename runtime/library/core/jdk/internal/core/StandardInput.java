package jdk.internal.core;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** The VM's standard input. An instance behaves as a {@code BufferedInputStream} on it does, and needs no JDK. */
public final class StandardInput extends InputStream {
    private static final int BUFFER_SIZE = 8192;
    private static final int NO_MARK = -1;

    private byte[] buffer;
    private int position;
    private int limit;
    /** The place in the buffer that {@link #reset} returns to. */
    private int mark = NO_MARK;
    private int markLimit;
    private volatile boolean isClosed;

    public StandardInput() {}

    /** Reads past any buffer. Returns -1 at the end of the input. */
    public static int readUnbuffered(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        int total = 0;
        while (total < length && (total == 0 || unreadBytes() > 0)) {
            int count = readBytes(bytes, offset + total, length - total);
            if (count < 0) throw new IOException("cannot read standard input");
            if (count == 0) return total == 0 ? -1 : total;
            total += count;
        }
        return total;
    }

    private void checkOpen() throws IOException {
        if (isClosed) throw new IOException("Stream closed");
    }

    /** Makes at least one byte available, unless the input has ended. */
    private boolean fill() throws IOException {
        checkOpen();
        if (position < limit) return true;
        if (buffer == null) buffer = new byte[BUFFER_SIZE];
        if (mark == NO_MARK) {
            position = limit = 0;
        } else if (limit == buffer.length) {
            makeRoom();
        }
        limit += Math.max(readUnbuffered(buffer, limit, buffer.length - limit), 0);
        return position < limit;
    }

    /** Drops the bytes before the mark. If there are none, grows the buffer or, past its limit, drops the mark. */
    private void makeRoom() {
        int kept = limit - mark;
        if (mark == 0 && kept >= markLimit) {
            mark = NO_MARK;
            position = limit = 0;
            return;
        }
        byte[] room = mark > 0 ? buffer : new byte[(int) Math.min(2L * kept, markLimit)];
        System.arraycopy(buffer, mark, room, 0, kept);
        buffer = room;
        mark = 0;
        position = limit = kept;
    }

    @Override
    public synchronized int read() throws IOException { return fill() ? buffer[position++] & 0xff : -1; }

    @Override
    public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
        checkOpen();
        Objects.checkFromIndexSize(offset, length, bytes.length);
        int total = 0;
        while (total < length && (total == 0 || unreadBytes() > 0)) {
            if (!fill()) return total == 0 ? -1 : total;
            int count = Math.min(length - total, limit - position);
            System.arraycopy(buffer, position, bytes, offset + total, count);
            position += count;
            total += count;
        }
        return total;
    }

    @Override
    public synchronized int available() throws IOException {
        checkOpen();
        return (int) Math.min((long) unreadBytes() + limit - position, Integer.MAX_VALUE);
    }

    @Override
    public boolean markSupported() { return true; }

    @Override
    public synchronized void mark(int readLimit) {
        mark = position;
        markLimit = readLimit;
    }

    @Override
    public synchronized void reset() throws IOException {
        checkOpen();
        if (mark == NO_MARK) throw new IOException("Resetting to invalid mark");
        position = mark;
    }

    @Override
    public void close() { isClosed = true; }

    /** How many bytes can be read past the buffer without waiting. */
    public static native int unreadBytes();

    /** Returns how many bytes were read: 0 at the end of the input, and -1 on a failure. */
    private static native int readBytes(byte[] bytes, int offset, int length);
}
