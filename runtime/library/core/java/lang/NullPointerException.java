package java.lang;

/** Null was used as an object. */
public class NullPointerException extends RuntimeException {
    public NullPointerException() {}

    public NullPointerException(String message) { super(message); }
}
