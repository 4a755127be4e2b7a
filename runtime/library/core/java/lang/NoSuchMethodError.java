package java.lang;

/** Code refers to a method that does not exist. */
public class NoSuchMethodError extends IncompatibleClassChangeError {
    public NoSuchMethodError() {}

    public NoSuchMethodError(String message) { super(message); }
}
