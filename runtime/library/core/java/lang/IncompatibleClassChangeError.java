package java.lang;

/** A class or member is not of the kind that its user expects. */
public class IncompatibleClassChangeError extends LinkageError {
    public IncompatibleClassChangeError() {}

    public IncompatibleClassChangeError(String message) { super(message); }
}
