package com.sun.crypto.provider;

/** The VM uses the processor's instructions. */
final class GHASHPatch {
    private static native void processBlocks(byte[] bytes, int offset, int blocks, long[] state, long[] key);
}
