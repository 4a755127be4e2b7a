package java.lang;

/** Code names a class or member that it may not use. */
public class IllegalAccessError extends IncompatibleClassChangeError {
    public IllegalAccessError() {}

    public IllegalAccessError(String message) { super(message); }
}
