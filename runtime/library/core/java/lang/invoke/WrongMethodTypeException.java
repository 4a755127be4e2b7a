package java.lang.invoke;

/** A handle was called with types that cannot be converted to its own. */
public class WrongMethodTypeException extends RuntimeException {
    public WrongMethodTypeException() {}

    public WrongMethodTypeException(String message) { super(message); }
}
