package java.lang.reflect;

/** Carries what a method threw out of a reflective call. */
public class InvocationTargetException extends ReflectiveOperationException {
    private final Throwable target;

    protected InvocationTargetException() { this(null); }
    public InvocationTargetException(Throwable target) { this(target, null); }

    public InvocationTargetException(Throwable target, String message) {
        super(message, null);
        this.target = target;
    }

    public Throwable getTargetException() { return target; }
    @Override public Throwable getCause() { return target; }
}
