package java.lang;

/** A class file has a version that the VM cannot read. */
public class UnsupportedClassVersionError extends ClassFormatError {
    public UnsupportedClassVersionError() {}

    public UnsupportedClassVersionError(String message) { super(message); }
}
