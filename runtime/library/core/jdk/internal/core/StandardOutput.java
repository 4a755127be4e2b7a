package jdk.internal.core;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;

/** The VM's standard output or standard error. The VM buffers it. */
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

    @Override
    public void flush() throws IOException { check(flush(stream)); }

    @Override
    public void close() throws IOException { flush(); }

    private static void check(boolean succeeded) throws IOException {
        if (!succeeded) throw new IOException("cannot write to a standard stream");
    }

    private static native boolean write(int stream, byte[] bytes, int offset, int length);

    private static native boolean flush(int stream);
}
