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
        if (object instanceof Object[] array) return filled(Raw.newArrayLike(array, array.length), array, array.length);
        if (object instanceof int[] array) return filled(new int[array.length], array, array.length);
        if (object instanceof byte[] array) return filled(new byte[array.length], array, array.length);
        if (object instanceof long[] array) return filled(new long[array.length], array, array.length);
        if (object instanceof char[] array) return filled(new char[array.length], array, array.length);
        if (object instanceof double[] array) return filled(new double[array.length], array, array.length);
        return copyAny(object);
    }

    private static Object filled(Object copy, Object original, int length) {
        System.arraycopy(original, 0, copy, 0, length);
        return copy;
    }

    private static native Object copyAny(Object object) throws CloneNotSupportedException;
}
