package com.sun.crypto.provider;

/** Hands whole blocks of AES to the VM. */
abstract class ElectronicCodeBookPatch extends FeedbackCipher {
    ElectronicCodeBookPatch() { super(null); }

    private native int implECBEncrypt$(byte[] in, int from, int length, byte[] out, int to);

    private int implECBEncrypt(byte[] in, int from, int length, byte[] out, int to) {
        if (!(embeddedCipher instanceof AESCrypt aes)) return implECBEncrypt$(in, from, length, out, to);
        return AesModes.run(aes, AesModes.ECB_ENCRYPT, null, in, from, length, out, to);
    }

    private native int implECBDecrypt$(byte[] in, int from, int length, byte[] out, int to);

    private int implECBDecrypt(byte[] in, int from, int length, byte[] out, int to) {
        if (!(embeddedCipher instanceof AESCrypt aes)) return implECBDecrypt$(in, from, length, out, to);
        return AesModes.run(aes, AesModes.ECB_DECRYPT, null, in, from, length, out, to);
    }
}
