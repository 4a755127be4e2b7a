package jdk.internal.core.android.crypto;

import java.security.InvalidKeyException;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.KeySpec;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactorySpi;
import javax.crypto.spec.DESKeySpec;
import javax.crypto.spec.DESedeKeySpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Makes keys from passwords, and DES keys, whose parity bits Android leaves as they are. */
final class SecretKeys extends SecretKeyFactorySpi {
    private final String algorithm;

    SecretKeys(String algorithm) { this.algorithm = algorithm; }

    @Override
    protected SecretKey engineGenerateSecret(KeySpec spec) throws InvalidKeySpecException {
        return switch (algorithm) {
            case "DES" -> spec instanceof DESKeySpec des ? new SecretKeySpec(des.getKey(), "DES") : plain(spec);
            case "DESEDE" -> spec instanceof DESedeKeySpec des ? new SecretKeySpec(des.getKey(), "DESEDE")
                    : plain(spec);
            default -> {
                if (!(spec instanceof PBEKeySpec password)) throw new InvalidKeySpecException("Invalid KeySpec");
                yield new PasswordKey(algorithm, password.getPassword(), password.getSalt(),
                        password.getIterationCount());
            }
        };
    }

    private SecretKey plain(KeySpec spec) throws InvalidKeySpecException {
        if (spec instanceof SecretKeySpec key) return new SecretKeySpec(key.getEncoded(), algorithm);
        throw new InvalidKeySpecException("Invalid KeySpec");
    }

    @Override
    protected KeySpec engineGetKeySpec(SecretKey key, Class<?> type) throws InvalidKeySpecException {
        try {
            if (type == DESKeySpec.class) return new DESKeySpec(key.getEncoded());
            if (type == DESedeKeySpec.class) return new DESedeKeySpec(key.getEncoded());
        } catch (InvalidKeyException tooShort) {
            throw new InvalidKeySpecException(tooShort);
        }
        if (type == SecretKeySpec.class) return new SecretKeySpec(key.getEncoded(), algorithm);
        throw new InvalidKeySpecException("Invalid KeySpec");
    }

    @Override
    protected SecretKey engineTranslateKey(SecretKey key) { return new SecretKeySpec(key.getEncoded(), algorithm); }
}
