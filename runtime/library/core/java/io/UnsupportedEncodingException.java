package java.io;

/** No charset has the given name. */
public class UnsupportedEncodingException extends IOException {
    public UnsupportedEncodingException() {}

    public UnsupportedEncodingException(String message) { super(message); }
}
