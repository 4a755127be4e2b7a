package java.lang;

/** A thread is in the wrong state for a request. */
public class IllegalThreadStateException extends IllegalArgumentException {
    public IllegalThreadStateException() {}

    public IllegalThreadStateException(String message) { super(message); }
}
