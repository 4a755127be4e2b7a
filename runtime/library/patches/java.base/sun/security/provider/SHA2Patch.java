package sun.security.provider;

/** The VM uses the processor's instructions. */
final class SHA2Patch {
    private int[] state;

    private void implCompress0(byte[] bytes, int offset) { compress(state, bytes, offset); }

    private static native void compress(int[] state, byte[] bytes, int offset);
}
