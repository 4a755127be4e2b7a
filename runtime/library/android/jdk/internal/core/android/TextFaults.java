package jdk.internal.core.android;

/** Android's exceptions for places outside a string, kept apart so that the checks stay small enough to inline. */
public final class TextFaults {
    private TextFaults() {}

    /** As ART's own code for {@code String} says it. */
    public static StringIndexOutOfBoundsException character(int index, int length) {
        return new StringIndexOutOfBoundsException("length=" + length + "; index=" + index);
    }

    /** For the array that chars are copied to. */
    public static ArrayIndexOutOfBoundsException noRoom(int at, int count, int length) {
        return new ArrayIndexOutOfBoundsException(
                at < 0 ? "dstBegin < 0. dstBegin=" + at
                : at > length ? "dstBegin > dst.length. dstBegin=" + at + ", dst.length=" + length
                : "n > dst.length - dstBegin. n=" + count + ", dst.length=" + length + "dstBegin=" + at);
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
