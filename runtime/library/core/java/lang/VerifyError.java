package java.lang;

/** The verifier rejected a method. */
public class VerifyError extends LinkageError {
    public VerifyError() {}

    public VerifyError(String message) { super(message); }
}
