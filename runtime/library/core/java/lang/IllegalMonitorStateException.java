package java.lang;

/** A thread used a lock that it does not hold. */
public class IllegalMonitorStateException extends RuntimeException {
    public IllegalMonitorStateException() {}

    public IllegalMonitorStateException(String message) { super(message); }
}
