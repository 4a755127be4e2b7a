package java.lang;

/** The VM or its library reached a state that should be impossible. */
public class InternalError extends VirtualMachineError {
    public InternalError() {}

    public InternalError(String message) { super(message); }

    public InternalError(String message, Throwable cause) { super(message, cause); }

    public InternalError(Throwable cause) { super(cause); }
}
