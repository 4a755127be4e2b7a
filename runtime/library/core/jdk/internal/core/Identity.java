package jdk.internal.core;

import jdk.internal.misc.Raw;

/** Identity hashes. The common case is in Java, so that compiled code makes no call for it. */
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
}
