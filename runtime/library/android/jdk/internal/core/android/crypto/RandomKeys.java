package jdk.internal.core.android.crypto;

import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidParameterException;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.KeyGeneratorSpi;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** Makes the keys that are just random bytes, by default as long as Android does. */
final class RandomKeys extends KeyGeneratorSpi {
    private final String algorithm;
    private int bits;
    private SecureRandom random;

    RandomKeys(String algorithm) throws NoSuchAlgorithmException {
        this.algorithm = algorithm;
        bits = algorithm.startsWith("Hmac") ? 8 * Mac.getInstance(algorithm).getMacLength()
                : algorithm.equals("ChaCha20") ? 256 : 128;
    }

    @Override
    protected void engineInit(SecureRandom random) { this.random = random; }

    @Override
    protected void engineInit(AlgorithmParameterSpec parameters, SecureRandom random)
            throws InvalidAlgorithmParameterException {
        throw new InvalidAlgorithmParameterException("Unknown param type: " + parameters);
    }

    @Override
    protected void engineInit(int bits, SecureRandom random) {
        if (algorithm.equals("AES") && bits != 128 && bits != 192 && bits != 256) {
            throw new InvalidParameterException("Key size must be either 128, 192, or 256 bits");
        }
        if (bits <= 0) throw new InvalidParameterException("Key size must be positive");
        this.bits = bits;
        this.random = random;
    }

    @Override
    protected SecretKey engineGenerateKey() {
        byte[] key = new byte[(bits + 7) / 8];
        (random != null ? random : new SecureRandom()).nextBytes(key);
        return new SecretKeySpec(key, algorithm);
    }
}
