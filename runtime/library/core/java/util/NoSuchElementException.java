package java.util;

/** An element was asked for that does not exist. */
public class NoSuchElementException extends RuntimeException {
    public NoSuchElementException() {}

    public NoSuchElementException(String message) { super(message); }

    public NoSuchElementException(String message, Throwable cause) { super(message, cause); }

    public NoSuchElementException(Throwable cause) { super(cause); }
}
