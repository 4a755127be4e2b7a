package jdk.internal.core.android.crypto;

import javax.crypto.interfaces.PBEKey;

/** A password. Given a salt, its bytes are the key that its scheme derives. */
record PasswordKey(String algorithm, char[] password, byte[] salt, int iterations) implements PBEKey {
    @Override
    public String getAlgorithm() { return algorithm; }

    @Override
    public String getFormat() { return "RAW"; }

    @Override
    public byte[] getEncoded() {
        PasswordScheme scheme = new PasswordScheme(algorithm);
        return salt == null ? scheme.bytesOf(password) : scheme.derive(password, salt, iterations)[0];
    }

    @Override
    public char[] getPassword() { return password.clone(); }

    @Override
    public byte[] getSalt() { return salt == null ? null : salt.clone(); }

    @Override
    public int getIterationCount() { return iterations; }
}
