package java.lang;

/** Null was used as an object. */
public class NullPointerException extends RuntimeException {
    /** The VM's number for the method in which a check failed. */
    private transient int method;
    /** The index of the failed instruction plus one, or zero if no instruction threw this. */
    private transient int nextPc;
    private transient String explanation;

    public NullPointerException() {}

    public NullPointerException(String message) { super(message); }

    @Override
    public String getMessage() {
        if (nextPc == 0) return super.getMessage();
        if (explanation == null) explanation = explain(method, nextPc - 1);
        return explanation;
    }

    private static native String explain(int method, int pc);
}
