package java.lang;

/** The method that a call selected has no body. */
public class AbstractMethodError extends IncompatibleClassChangeError {
    public AbstractMethodError() {}

    public AbstractMethodError(String message) { super(message); }
}
