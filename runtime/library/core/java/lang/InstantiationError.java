package java.lang;

/** Code tried to make an instance of an abstract type. */
public class InstantiationError extends IncompatibleClassChangeError {
    public InstantiationError() {}

    public InstantiationError(String message) { super(message); }
}
