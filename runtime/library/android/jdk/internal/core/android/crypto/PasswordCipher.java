package jdk.internal.core.android.crypto;

import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import jdk.internal.core.Refusal;

/** A block cipher in CBC whose key and IV come from a password. */
final class PasswordCipher extends BlockCipher {
    PasswordCipher(String name) throws NoSuchAlgorithmException {
        super(new PasswordScheme(name).cipher, "CBC", false);
        if (name.contains("RC4") || name.contains("TWOFISH")) throw JdkServices.gap("the Cipher " + name);
    }

    @Override
    void start(Key key, AlgorithmParameterSpec parameters, SecureRandom random)
            throws InvalidKeyException, InvalidAlgorithmParameterException {
        if (!(key instanceof PasswordKey password)) {
            if (parameters instanceof PBEParameterSpec) throw Refusal.of("a password in a key of another provider");
            super.start(key, parameters, random);
            return;
        }
        PasswordScheme scheme = new PasswordScheme(password.algorithm());
        byte[][] derived;
        if (parameters instanceof PBEParameterSpec given) {
            derived = scheme.derive(password.password(), given.getSalt(), given.getIterationCount());
            parameters = given.getParameterSpec();
        } else if (password.salt() != null) {
            derived = scheme.derive(password.password(), password.salt(), password.iterations());
        } else {
            throw new InvalidAlgorithmParameterException("PBE requires PBE parameters to be set.");
        }
        AlgorithmParameterSpec iv = parameters instanceof IvParameterSpec ? parameters
                : new IvParameterSpec(derived[1]);
        super.start(new SecretKeySpec(derived[0], scheme.cipher), iv, random);
    }
}
