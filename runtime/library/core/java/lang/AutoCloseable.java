package java.lang;

/** A resource of a {@code try} statement. */
public interface AutoCloseable {
    void close() throws Exception;
}
