package jdk.internal.core;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;

/** The VM's standard output or standard error. What is written appears within a millisecond, with no flush. */
public final class StandardOutput extends OutputStream {
    public static final int OUT = 1;
    public static final int ERR = 2;

    private final int stream;

    public StandardOutput(int stream) { this.stream = stream; }

    @Override
    public void write(int b) throws IOException { write(new byte[] {(byte) b}, 0, 1); }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        check(write(stream, bytes, offset, length));
    }

    /** Waits until all has been written, and throws if that failed. */
    public void sync() throws IOException { check(sync(stream)); }

    @Override
    public void close() throws IOException { sync(); }

    private static void check(boolean succeeded) throws IOException {
        if (!succeeded) throw new IOException("cannot write to a standard stream");
    }

    private static native boolean write(int stream, byte[] bytes, int offset, int length);

    private static native boolean sync(int stream);
}
