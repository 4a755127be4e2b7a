package jdk.internal.core.android.crypto;

import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.security.interfaces.RSAKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.MGF1ParameterSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.crypto.BadPaddingException;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;

/** RSA. A whole transformation is Conscrypt's. The bare name is Bouncy Castle's, and has no padding. */
final class RsaCipher extends CipherAdapter {
    private static final String OAEP = "OAEPWITH", MASK = "ANDMGF1PADDING";

    private final boolean isConscrypt;
    private String padding = "NOPADDING";
    private int size;

    RsaCipher(String transformation) throws NoSuchPaddingException {
        isConscrypt = transformation.contains("/");
        if (isConscrypt) engineSetPadding(transformation.substring(transformation.lastIndexOf('/') + 1));
    }

    @Override
    boolean isConscrypt() { return isConscrypt; }

    @Override
    protected void engineSetMode(String mode) throws NoSuchAlgorithmException {
        if (!mode.equalsIgnoreCase("ECB") && !mode.equalsIgnoreCase("NONE")) super.engineSetMode(mode);
    }

    @Override
    protected void engineSetPadding(String name) throws NoSuchPaddingException {
        padding = name.toUpperCase(Locale.ROOT);
        boolean namesDigest = padding.startsWith(OAEP) && padding.endsWith(MASK);
        if (!namesDigest && !List.of("NOPADDING", "PKCS1PADDING", "OAEPPADDING").contains(padding)) {
            super.engineSetPadding(name);
        }
    }

    @Override
    void start(Key key, AlgorithmParameterSpec parameters, SecureRandom random)
            throws InvalidKeyException, InvalidAlgorithmParameterException {
        if (!(key instanceof RSAKey rsa)) throw new InvalidKeyException("Need RSA private or public key");
        size = (rsa.getModulus().bitLength() + 7) / 8;
        if (parameters == null && padding.startsWith(OAEP)) {
            // The mask uses the named digest too, where the JDK's uses SHA-1.
            String digest = padding.substring(OAEP.length(), padding.length() - MASK.length());
            parameters =
                    new OAEPParameterSpec(digest, "MGF1", new MGF1ParameterSpec(digest), PSource.PSpecified.DEFAULT);
        }
        engine = JdkServices.cipher("RSA/ECB/" + (padding.startsWith("OAEP") ? "OAEPPadding" : padding));
        engine.init(direction(), key, parameters, random);
    }

    /** The most that one operation takes. Apps cut longer texts by it. */
    @Override
    protected int engineGetBlockSize() {
        if (!encrypts) return size;
        return padding.equals("PKCS1PADDING") ? size - 11 : isConscrypt ? size : size - 1;
    }

    @Override
    byte[] finish(byte[] input) throws IllegalBlockSizeException, BadPaddingException {
        byte[] output = super.finish(input);
        if (isConscrypt || encrypts || !padding.equals("NOPADDING")) return output;
        int zeros = 0;
        while (zeros < output.length && output[zeros] == 0) zeros++;
        return Arrays.copyOfRange(output, zeros, output.length);
    }
}
