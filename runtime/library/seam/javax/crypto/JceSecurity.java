package javax.crypto;

import java.security.NoSuchAlgorithmException;
import java.security.NoSuchProviderException;
import java.security.Provider;
import sun.security.jca.GetInstance;

/** No policy limits keys, and no provider needs a signature. */
final class JceSecurity {
    private JceSecurity() {}

    static boolean isRestricted() { return false; }

    static boolean canUseProvider(Provider provider) { return true; }

    static Exception getVerificationResult(Provider provider) { return null; }

    static GetInstance.Instance getInstance(String type, Class<?> engine, String algorithm) throws NoSuchAlgorithmException {
        return GetInstance.getInstance(type, engine, algorithm);
    }

    static GetInstance.Instance getInstance(String type, Class<?> engine, String algorithm, String provider)
            throws NoSuchAlgorithmException, NoSuchProviderException {
        return GetInstance.getInstance(type, engine, algorithm, provider);
    }

    static GetInstance.Instance getInstance(String type, Class<?> engine, String algorithm, Provider provider)
            throws NoSuchAlgorithmException {
        return GetInstance.getInstance(type, engine, algorithm, provider);
    }
}
