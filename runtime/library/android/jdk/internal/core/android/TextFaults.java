package jdk.internal.core.android;

/** Android's exceptions for places outside a string, kept apart so that the checks stay small enough to inline. */
public final class TextFaults {
    private TextFaults() {}

    /** As ART's own code for {@code String} says it. */
    public static StringIndexOutOfBoundsException character(int index, int length) {
        return new StringIndexOutOfBoundsException("length=" + length + "; index=" + index);
    }

    public static StringIndexOutOfBoundsException index(int index, int length) {
        return new StringIndexOutOfBoundsException("index " + index + ",length " + length);
    }

    public static StringIndexOutOfBoundsException range(String fromName, int from, int to, int length) {
        return new StringIndexOutOfBoundsException(fromName + " " + from + ", end " + to + ", length " + length);
    }

    public static StringIndexOutOfBoundsException region(int from, int size, int length) {
        return new StringIndexOutOfBoundsException("length=" + length + "; regionStart=" + from + "; regionLength="
                + size);
    }
}
