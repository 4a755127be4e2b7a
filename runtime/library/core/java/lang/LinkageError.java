package java.lang;

/** A class cannot be used together with the classes that it refers to. */
public class LinkageError extends Error {
    public LinkageError() {}

    public LinkageError(String message) { super(message); }

    public LinkageError(String message, Throwable cause) { super(message, cause); }
}
