package java.lang;

/** Reflection could not make an instance of a type. */
public class InstantiationException extends ReflectiveOperationException {
    public InstantiationException() {}

    public InstantiationException(String message) { super(message); }
}
