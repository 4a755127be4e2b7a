package java.lang;

/** A value does not fit the element type of its array. */
public class ArrayStoreException extends RuntimeException {
    public ArrayStoreException() {}

    public ArrayStoreException(String message) { super(message); }
}
