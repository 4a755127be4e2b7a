package java.lang;

/** The heap, or another resource, is exhausted. */
public class OutOfMemoryError extends VirtualMachineError {
    public OutOfMemoryError() {}

    public OutOfMemoryError(String message) { super(message); }
}
