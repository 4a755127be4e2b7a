package jdk.internal.core;

/** The messages of failed bounds checks, kept apart so that the checks stay small enough to inline. */
public final class Bounds {
    private Bounds() {}

    public static String index(long index, long length) { return outside("Index " + index, length); }

    public static String range(long from, long to, long length) {
        return outside("Range [" + from + ", " + to + ")", length);
    }

    public static String span(long from, long size, long length) {
        return outside("Range [" + from + ", " + from + " + " + size + ")", length);
    }

    private static String outside(String what, long length) { return what + " out of bounds for length " + length; }
}
