package com.sun.crypto.provider;

/** Hands whole blocks of AES to the VM. */
abstract class CounterModePatch extends FeedbackCipher {
    byte[] counter;
    /** How much of the latest block of the key stream has been used. */
    private int used;

    CounterModePatch() { super(null); }

    private native int implCrypt$(byte[] in, int from, int length, byte[] out, int to);

    private int implCrypt(byte[] in, int from, int length, byte[] out, int to) {
        if (!(embeddedCipher instanceof AESCrypt aes)) return implCrypt$(in, from, length, out, to);
        int done = implCrypt$(in, from, Math.min(length, blockSize - used), out, to);
        done += AesModes.run(aes, AesModes.CTR, counter, in, from + done, length - done & -blockSize, out, to + done);
        return done + implCrypt$(in, from + done, length - done, out, to + done);
    }
}
