package java.lang;

/** A static initializer threw an exception. */
public class ExceptionInInitializerError extends LinkageError {
    public ExceptionInInitializerError() { super(null, null); }

    public ExceptionInInitializerError(String message) { super(message, null); }

    public ExceptionInInitializerError(Throwable thrown) { super(null, thrown); }

    public Throwable getException() { return super.getCause(); }
}
