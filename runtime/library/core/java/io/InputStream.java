package java.io;

import java.util.Objects;

/** A source of bytes. */
public abstract class InputStream implements Closeable {
    private static final int CHUNK = 8192;

    public InputStream() {}

    public static InputStream nullInputStream() {
        return new InputStream() {
            private volatile boolean closed;

            private int checked(int result) throws IOException {
                if (closed) throw new IOException("Stream closed");
                return result;
            }

            @Override
            public int read() throws IOException { return checked(-1); }

            @Override
            public int available() throws IOException { return checked(0); }

            @Override
            public void close() { closed = true; }
        };
    }

    public abstract int read() throws IOException;

    public int read(byte[] bytes) throws IOException { return read(bytes, 0, bytes.length); }

    public int read(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        int count = 0;
        try {
            for (int b; count < length && (b = read()) != -1; count++) bytes[offset + count] = (byte) b;
        } catch (IOException failure) {
            // The bytes before the failure are delivered; the next read will meet it again.
            if (count == 0) throw failure;
        }
        return count == 0 && length > 0 ? -1 : count;
    }

    public byte[] readAllBytes() throws IOException { return readNBytes(Integer.MAX_VALUE); }

    public byte[] readNBytes(int limit) throws IOException {
        if (limit < 0) throw new IllegalArgumentException("len < 0");
        byte[] bytes = new byte[Math.min(limit, CHUNK)];
        for (int size = 0, count; ; size += count) {
            if (size == limit) return bytes;
            if (size == bytes.length) bytes = resized(bytes, size, (int) Math.min(limit, 2L * size));
            count = read(bytes, size, bytes.length - size);
            if (count < 0) return resized(bytes, size, size);
        }
    }

    private static byte[] resized(byte[] bytes, int used, int capacity) {
        byte[] copy = new byte[capacity];
        System.arraycopy(bytes, 0, copy, 0, used);
        return copy;
    }

    public int readNBytes(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        int total = 0;
        for (int count; total < length && (count = read(bytes, offset + total, length - total)) >= 0; ) total += count;
        return total;
    }

    public long skip(long wanted) throws IOException {
        byte[] scratch = new byte[Math.clamp(wanted, 0, CHUNK)];
        long skipped = 0;
        while (skipped < wanted) {
            int count = read(scratch, 0, (int) Math.min(scratch.length, wanted - skipped));
            if (count < 0) break;
            skipped += count;
        }
        return skipped;
    }

    public void skipNBytes(long wanted) throws IOException {
        while (wanted > 0) {
            long skipped = skip(wanted);
            if (skipped < 0 || skipped > wanted) throw new IOException("Unable to skip exactly");
            if (skipped == 0 && read() == -1) throw new EOFException();
            wanted -= Math.max(skipped, 1);
        }
    }

    public int available() throws IOException { return 0; }

    @Override
    public void close() throws IOException {}

    public void mark(int readLimit) {}

    public void reset() throws IOException { throw new IOException("mark/reset not supported"); }

    public boolean markSupported() { return false; }

    public long transferTo(OutputStream out) throws IOException {
        Objects.requireNonNull(out, "out");
        byte[] chunk = new byte[CHUNK];
        long total = 0;
        for (int count; (count = read(chunk, 0, CHUNK)) >= 0; total += count) out.write(chunk, 0, count);
        return total;
    }
}
