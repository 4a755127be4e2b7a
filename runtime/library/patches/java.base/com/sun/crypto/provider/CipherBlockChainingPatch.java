package com.sun.crypto.provider;

/** Hands whole blocks of AES to the VM. */
abstract class CipherBlockChainingPatch extends FeedbackCipher {
    /** The last block of cipher text. */
    protected byte[] r;

    CipherBlockChainingPatch() { super(null); }

    private native int implEncrypt$(byte[] in, int from, int length, byte[] out, int to);

    private int implEncrypt(byte[] in, int from, int length, byte[] out, int to) {
        if (!(embeddedCipher instanceof AESCrypt aes)) return implEncrypt$(in, from, length, out, to);
        return AesModes.run(aes, AesModes.CBC_ENCRYPT, r, in, from, length, out, to);
    }

    private native int implDecrypt$(byte[] in, int from, int length, byte[] out, int to);

    private int implDecrypt(byte[] in, int from, int length, byte[] out, int to) {
        if (!(embeddedCipher instanceof AESCrypt aes)) return implDecrypt$(in, from, length, out, to);
        return AesModes.run(aes, AesModes.CBC_DECRYPT, r, in, from, length, out, to);
    }
}
