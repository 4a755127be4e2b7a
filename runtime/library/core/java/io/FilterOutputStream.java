package java.io;

/** A stream that passes its bytes on to another. */
public class FilterOutputStream extends OutputStream {
    protected OutputStream out;
    private volatile boolean closed;

    public FilterOutputStream(OutputStream out) { this.out = out; }

    @Override
    public void write(int b) throws IOException { out.write(b); }

    @Override
    public void flush() throws IOException { out.flush(); }

    @Override
    public void close() throws IOException {
        if (closed) return;
        closed = true;
        try {
            flush();
        } catch (Throwable flushFailure) {
            closeAfter(flushFailure);
            throw flushFailure;
        }
        out.close();
    }

    private void closeAfter(Throwable flushFailure) throws IOException {
        try {
            out.close();
        } catch (Throwable closeFailure) {
            if (closeFailure != flushFailure) closeFailure.addSuppressed(flushFailure);
            throw closeFailure;
        }
    }
}
