package java.lang.reflect;

/** Carries a checked exception out of a proxy's method that does not declare it. */
public class UndeclaredThrowableException extends RuntimeException {
    public UndeclaredThrowableException(Throwable undeclared) { this(undeclared, null); }

    public UndeclaredThrowableException(Throwable undeclared, String message) { super(message, undeclared); }

    public Throwable getUndeclaredThrowable() { return super.getCause(); }
}
