package java.io;

/** A source or a destination that can be closed. */
public interface Closeable extends AutoCloseable {
    @Override
    void close() throws IOException;
}
