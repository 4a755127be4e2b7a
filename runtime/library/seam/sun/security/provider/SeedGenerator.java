package sun.security.provider;

/** Seeds from the host's source of entropy. */
final class SeedGenerator {
    private static final int ENTROPY_BYTES = 20;

    private SeedGenerator() {}

    public static native void generateSeed(byte[] seed);

    static byte[] seed(int length) {
        byte[] seed = new byte[length];
        generateSeed(seed);
        return seed;
    }

    static byte[] getSystemEntropy() { return seed(ENTROPY_BYTES); }
}
