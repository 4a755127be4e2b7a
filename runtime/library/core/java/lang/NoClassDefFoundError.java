package java.lang;

/** A class that code refers to is missing, or failed to initialize. */
public class NoClassDefFoundError extends LinkageError {
    public NoClassDefFoundError() {}

    public NoClassDefFoundError(String message) { super(message); }
}
