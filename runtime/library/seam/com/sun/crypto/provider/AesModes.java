package com.sun.crypto.provider;

import jdk.internal.misc.Unsafe;

/** AES on whole blocks, which the VM does with the processor's instructions. */
final class AesModes {
    static final int ECB_ENCRYPT = 0;
    static final int ECB_DECRYPT = 1;
    static final int CBC_ENCRYPT = 2;
    static final int CBC_DECRYPT = 3;
    static final int CTR = 4;

    /** How many bytes are done between two safepoints. */
    private static final int SLICE = 1 << 14;
    private static final long KEY = Unsafe.getUnsafe().objectFieldOffset(AESCrypt.class, "lastKey");

    private AesModes() {}

    /** {@code state} is the block that the mode carries from one call to the next. Gives the length. */
    static int run(AESCrypt cipher, int mode, byte[] state, byte[] in, int from, int length, byte[] out, int to) {
        byte[] key = (byte[]) Unsafe.getUnsafe().getReference(cipher, KEY);
        for (int done = 0, size; done < length; done += size) {
            size = Math.min(SLICE, length - done);
            slice(key, mode, state, in, from + done, size, out, to + done);
        }
        return length;
    }

    private static native void slice(
            byte[] key, int mode, byte[] state, byte[] in, int from, int length, byte[] out, int to);
}
