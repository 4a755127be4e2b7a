package jdk.internal.core;

import jdk.internal.misc.Raw;

/** Identity hashes and shallow copies. The common cases are in Java, so that compiled code makes no call for them. */
public final class Identity {
    private static final int LOCK_WORD_OFFSET = 4;
    private static final int TAG_BITS = 2;
    /** The tag of a lock word that holds a hash. */
    private static final int HASHED = 1;

    private Identity() {}

    /** The object is not null. */
    public static int hash(Object object) {
        int word = Raw.getInt(object, LOCK_WORD_OFFSET);
        return (word & (1 << TAG_BITS) - 1) == HASHED ? word >>> TAG_BITS : findHash(object);
    }

    private static native int findHash(Object object);

    /** The object is not null. */
    public static Object copy(Object object) throws CloneNotSupportedException {
        if (object instanceof Object[] array) return copyOf(array);
        if (object instanceof int[] array) return copyOf(array);
        if (object instanceof byte[] array) return copyOf(array);
        if (object instanceof long[] array) return copyOf(array);
        if (object instanceof char[] array) return copyOf(array);
        if (object instanceof double[] array) return copyOf(array);
        return copyAny(object);
    }

    // The compiler expands arraycopy only where the method itself names the arrays' type.

    private static Object copyOf(Object[] array) {
        Object copy = Raw.newArrayLike(array, array.length);
        System.arraycopy(array, 0, copy, 0, array.length);
        return copy;
    }

    private static Object copyOf(int[] array) {
        Object copy = new int[array.length];
        System.arraycopy(array, 0, copy, 0, array.length);
        return copy;
    }

    private static Object copyOf(byte[] array) {
        Object copy = new byte[array.length];
        System.arraycopy(array, 0, copy, 0, array.length);
        return copy;
    }

    private static Object copyOf(long[] array) {
        Object copy = new long[array.length];
        System.arraycopy(array, 0, copy, 0, array.length);
        return copy;
    }

    private static Object copyOf(char[] array) {
        Object copy = new char[array.length];
        System.arraycopy(array, 0, copy, 0, array.length);
        return copy;
    }

    private static Object copyOf(double[] array) {
        Object copy = new double[array.length];
        System.arraycopy(array, 0, copy, 0, array.length);
        return copy;
    }

    private static native Object copyAny(Object object) throws CloneNotSupportedException;
}
