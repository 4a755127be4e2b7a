package java.lang.reflect;

/** Carries what a method threw out of a reflective call. */
public class InvocationTargetException extends ReflectiveOperationException {
    protected InvocationTargetException() { this(null); }

    public InvocationTargetException(Throwable target) { this(target, null); }

    public InvocationTargetException(Throwable target, String message) { super(message, target); }

    public Throwable getTargetException() { return super.getCause(); }
}
