package java.lang;

/** An object that is not {@link Cloneable} was asked for a copy. */
public class CloneNotSupportedException extends Exception {
    public CloneNotSupportedException() {}

    public CloneNotSupportedException(String message) { super(message); }
}
