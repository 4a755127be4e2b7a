package java.util;

import java.util.function.Supplier;
import jdk.internal.core.Bounds;

/** Null-safe operations and argument checks. Compilers call some of them unasked. */
public final class Objects {
    private Objects() {}

    public static boolean equals(Object a, Object b) { return a == b || a != null && a.equals(b); }

    public static boolean deepEquals(Object a, Object b) {
        return a == b || a != null && b != null && Arrays.deepEquals(new Object[] {a}, new Object[] {b});
    }

    public static int hashCode(Object object) { return object == null ? 0 : object.hashCode(); }

    public static int hash(Object... values) {
        if (values == null) return 0;
        int hash = 1;
        for (Object value : values) hash = 31 * hash + hashCode(value);
        return hash;
    }

    public static String toString(Object object) { return String.valueOf(object); }

    public static String toString(Object object, String ifNull) { return object == null ? ifNull : object.toString(); }

    public static String toIdentityString(Object object) {
        return object.getClass().getName() + "@" + Integer.toHexString(System.identityHashCode(object));
    }

    public static <T> int compare(T a, T b, Comparator<? super T> order) { return a == b ? 0 : order.compare(a, b); }

    public static boolean isNull(Object object) { return object == null; }

    public static boolean nonNull(Object object) { return object != null; }

    public static <T> T requireNonNull(T object) {
        if (object == null) throw new NullPointerException();
        return object;
    }

    public static <T> T requireNonNull(T object, String message) {
        if (object == null) throw new NullPointerException(message);
        return object;
    }

    public static <T> T requireNonNull(T object, Supplier<String> message) {
        if (object == null) throw new NullPointerException(message == null ? null : message.get());
        return object;
    }

    public static <T> T requireNonNullElse(T object, T fallback) {
        return object != null ? object : requireNonNull(fallback, "defaultObj");
    }

    public static <T> T requireNonNullElseGet(T object, Supplier<? extends T> fallback) {
        return object != null ? object : requireNonNull(requireNonNull(fallback, "supplier").get(), "supplier.get()");
    }

    public static int checkIndex(int index, int length) {
        if (index < 0 || index >= length) throw outside(Bounds.index(index, length));
        return index;
    }

    public static long checkIndex(long index, long length) {
        if (index < 0 || index >= length) throw outside(Bounds.index(index, length));
        return index;
    }

    public static int checkFromToIndex(int from, int to, int length) {
        if (from < 0 || from > to || to > length) throw outside(Bounds.range(from, to, length));
        return from;
    }

    public static long checkFromToIndex(long from, long to, long length) {
        if (from < 0 || from > to || to > length) throw outside(Bounds.range(from, to, length));
        return from;
    }

    public static int checkFromIndexSize(int from, int size, int length) {
        if ((from | size | length) < 0 || size > length - from) throw outside(Bounds.span(from, size, length));
        return from;
    }

    public static long checkFromIndexSize(long from, long size, long length) {
        if ((from | size | length) < 0 || size > length - from) throw outside(Bounds.span(from, size, length));
        return from;
    }

    private static IndexOutOfBoundsException outside(String message) { return new IndexOutOfBoundsException(message); }
}
