package java.lang;

/** A cast failed. */
public class ClassCastException extends RuntimeException {
    public ClassCastException() {}

    public ClassCastException(String message) { super(message); }
}
