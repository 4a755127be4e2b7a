package java.lang;

/** No class has the name that was asked for. */
public class ClassNotFoundException extends ReflectiveOperationException {
    public ClassNotFoundException() { super(null, null); }

    public ClassNotFoundException(String message) { super(message, null); }

    public ClassNotFoundException(String message, Throwable cause) { super(message, cause); }

    public Throwable getException() { return super.getCause(); }
}
