package sun.security.provider;

import java.security.SecureRandomParameters;
import java.security.SecureRandomSpi;

/** Random bytes straight from the host's source of entropy, to which a seed can add nothing. */
public class NativePRNG extends SecureRandomSpi {
    public NativePRNG() {}

    public NativePRNG(SecureRandomParameters parameters) {
        if (parameters != null) throw new IllegalArgumentException("Unsupported params: " + parameters.getClass());
    }

    static boolean isAvailable() { return true; }

    @Override
    protected void engineSetSeed(byte[] seed) {}

    @Override
    protected void engineNextBytes(byte[] bytes) { SeedGenerator.generateSeed(bytes); }

    @Override
    protected byte[] engineGenerateSeed(int length) { return SeedGenerator.seed(length); }

    /** The JDK's provider registers the same source under this name too. */
    public static final class Blocking extends NativePRNG {
        public Blocking() {}

        public Blocking(SecureRandomParameters parameters) { super(parameters); }
    }

    /** And under this one. */
    public static final class NonBlocking extends NativePRNG {
        public NonBlocking() {}

        public NonBlocking(SecureRandomParameters parameters) { super(parameters); }
    }
}
