package jdk.internal.core.android.crypto;

import java.io.ByteArrayOutputStream;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.AEADBadTagException;
import javax.crypto.BadPaddingException;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Conscrypt's ciphers that need no padding: AES in GCM, ChaCha20 with or without Poly1305, and RC4. */
final class StreamCipher extends CipherAdapter {
    private static final int NONCE_LENGTH = 12;
    private static final int TAG_BITS = 128;

    private final String algorithm;
    private final boolean authenticates;
    /** With a tag, all output comes at the end. Apps rely on that when they ignore what {@code update} gives. */
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();

    StreamCipher(String transformation) {
        algorithm = transformation.split("/")[0];
        authenticates = transformation.contains("/");
    }

    /** A plain IV stands for one with the longest tag. */
    static AlgorithmParameterSpec forGcm(AlgorithmParameterSpec parameters) {
        return parameters instanceof IvParameterSpec plain ? new GCMParameterSpec(TAG_BITS, plain.getIV()) : parameters;
    }

    @Override
    protected void engineSetMode(String mode) throws NoSuchAlgorithmException {
        boolean isNone = mode.equalsIgnoreCase("NONE") || algorithm.equals("ARC4") && mode.equalsIgnoreCase("ECB");
        if (!isNone) super.engineSetMode(mode);
    }

    @Override
    protected void engineSetPadding(String padding) throws NoSuchPaddingException {
        if (!padding.equalsIgnoreCase("NoPadding")) super.engineSetPadding(padding);
    }

    @Override
    protected int engineGetBlockSize() { return algorithm.startsWith("AES") ? 16 : 0; }

    @Override
    void start(Key key, AlgorithmParameterSpec parameters, SecureRandom random)
            throws InvalidKeyException, InvalidAlgorithmParameterException {
        byte[] bytes = bytesOf(key);
        if (algorithm.equals("ARC4")) {
            // RC4 repeats its key to 256 bytes, and the JDK takes none shorter than five.
            while (bytes.length < 5) bytes = join(bytes, bytes);
            begin("RC4", bytes, null);
        } else if (algorithm.startsWith("AES")) {
            checkAesKey(algorithm, bytes);
            int tagBits = parameters instanceof GCMParameterSpec given ? given.getTLen() : TAG_BITS;
            begin("AES/GCM/NoPadding", bytes, new GCMParameterSpec(tagBits, nonce(parameters, random)));
        } else if (authenticates) {
            begin("ChaCha20-Poly1305", bytes, new IvParameterSpec(nonce(parameters, random)));
        } else {
            begin("ChaCha20", bytes, new ChaCha20ParameterSpec(nonce(parameters, random), 0));
        }
    }

    private void begin(String name, byte[] key, AlgorithmParameterSpec parameters)
            throws InvalidKeyException, InvalidAlgorithmParameterException {
        // The JDK refuses a key and a nonce that it has just used. Android does so only to encrypt with a tag.
        if (engine == null || !(authenticates && encrypts)) engine = JdkServices.cipher(name);
        engine.init(direction(), new SecretKeySpec(key, name.split("[/-]")[0]), parameters);
    }

    private byte[] nonce(AlgorithmParameterSpec parameters, SecureRandom random)
            throws InvalidAlgorithmParameterException {
        byte[] nonce = forGcm(parameters) instanceof GCMParameterSpec given ? given.getIV() : null;
        if (nonce == null) {
            if (!encrypts) throw new InvalidAlgorithmParameterException("IV must be specified");
            random.nextBytes(nonce = new byte[NONCE_LENGTH]);
        }
        if (nonce.length == NONCE_LENGTH) return nonce;
        throw new InvalidAlgorithmParameterException("Expected IV length of " + NONCE_LENGTH + " but was "
                + nonce.length);
    }

    @Override
    protected int engineGetOutputSize(int length) { return held.size() + super.engineGetOutputSize(length); }

    @Override
    byte[] update(byte[] input) {
        if (!authenticates) return super.update(input);
        held.writeBytes(super.update(input));
        return EMPTY;
    }

    @Override
    byte[] finish(byte[] input) throws IllegalBlockSizeException, BadPaddingException {
        byte[] earlier = held.toByteArray();
        held.reset();
        try {
            return join(earlier, super.finish(input));
        } catch (AEADBadTagException forged) {
            throw new AEADBadTagException("error:1e000065:Cipher functions:OPENSSL_internal:BAD_DECRYPT");
        }
    }
}
