package jdk.internal.core.android.crypto;

import java.nio.ByteBuffer;
import java.security.AlgorithmParameters;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.InvalidParameterSpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.CipherSpi;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.SecretKey;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PBEParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** A cipher of Android on top of one of the JDK. It narrows the many methods of a cipher down to three. */
abstract class CipherAdapter extends CipherSpi {
    static final byte[] EMPTY = {};

    /** Null until the first {@link #start}. */
    Cipher engine;
    boolean encrypts;
    /** A result that did not fit the caller's array, kept for the next attempt. */
    private byte[] undelivered;

    /** The parameters may be null. */
    abstract void start(Key key, AlgorithmParameterSpec parameters, SecureRandom random)
            throws InvalidKeyException, InvalidAlgorithmParameterException;

    byte[] update(byte[] input) { return Objects.requireNonNullElse(engine.update(input), EMPTY); }

    byte[] finish(byte[] input) throws IllegalBlockSizeException, BadPaddingException { return engine.doFinal(input); }

    final int direction() { return encrypts ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE; }

    /** Android looks only at a key's bytes, whatever algorithm it names. */
    static byte[] bytesOf(Key key) throws InvalidKeyException {
        if (!(key instanceof SecretKey)) throw new InvalidKeyException("Only SecretKey is supported");
        if (key.getEncoded() == null) throw new InvalidKeyException("key.getEncoded() == null");
        return key.getEncoded();
    }

    static void checkAesKey(String algorithm, byte[] key) throws InvalidKeyException {
        boolean fits = algorithm.equals("AES") ? key.length == 16 || key.length == 24 || key.length == 32
                : algorithm.equals("AES_" + 8 * key.length);
        if (!fits) throw new InvalidKeyException("Unsupported key size: " + key.length + " bytes");
    }

    static byte[] join(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    @Override
    protected void engineSetMode(String mode) throws NoSuchAlgorithmException {
        throw new NoSuchAlgorithmException("can't support mode " + mode);
    }

    @Override
    protected void engineSetPadding(String padding) throws NoSuchPaddingException {
        throw new NoSuchPaddingException("Padding " + padding + " unknown.");
    }

    @Override
    protected int engineGetBlockSize() { return engine == null ? 0 : engine.getBlockSize(); }

    @Override
    protected int engineGetOutputSize(int length) { return engine.getOutputSize(length); }

    @Override
    protected byte[] engineGetIV() { return engine == null ? null : engine.getIV(); }

    @Override
    protected AlgorithmParameters engineGetParameters() { return engine == null ? null : engine.getParameters(); }

    @Override
    protected final void engineInit(int mode, Key key, SecureRandom random) throws InvalidKeyException {
        try {
            engineInit(mode, key, (AlgorithmParameterSpec) null, random);
        } catch (InvalidAlgorithmParameterException needed) {
            if (isConscrypt()) throw new RuntimeException(needed);
            throw new InvalidKeyException(needed.getMessage());
        }
    }

    boolean isConscrypt() { return true; }

    @Override
    protected final void engineInit(int mode, Key key, AlgorithmParameterSpec parameters, SecureRandom random)
            throws InvalidKeyException, InvalidAlgorithmParameterException {
        encrypts = mode == Cipher.ENCRYPT_MODE || mode == Cipher.WRAP_MODE;
        undelivered = null;
        start(key, parameters, random != null ? random : new SecureRandom());
    }

    @Override
    protected final void engineInit(int mode, Key key, AlgorithmParameters parameters, SecureRandom random)
            throws InvalidKeyException, InvalidAlgorithmParameterException {
        engineInit(mode, key, parameters == null ? null : specOf(parameters), random);
    }

    private static AlgorithmParameterSpec specOf(AlgorithmParameters parameters)
            throws InvalidAlgorithmParameterException {
        for (var type : List.of(GCMParameterSpec.class, IvParameterSpec.class, OAEPParameterSpec.class,
                PBEParameterSpec.class)) {
            try {
                return parameters.getParameterSpec(type);
            } catch (InvalidParameterSpecException ofAnotherKind) {
                // The next kind may fit.
            }
        }
        throw new InvalidAlgorithmParameterException("can't handle parameter " + parameters);
    }

    private static byte[] slice(byte[] input, int offset, int length) {
        return input == null ? EMPTY : Arrays.copyOfRange(input, offset, offset + length);
    }

    @Override
    protected final byte[] engineUpdate(byte[] input, int offset, int length) {
        byte[] result = update(slice(input, offset, length));
        return result.length > 0 || isConscrypt() ? result : null;
    }

    @Override
    protected final byte[] engineDoFinal(byte[] input, int offset, int length)
            throws IllegalBlockSizeException, BadPaddingException {
        return finish(slice(input, offset, length));
    }

    @Override
    protected final int engineUpdate(byte[] input, int offset, int length, byte[] output, int at)
            throws ShortBufferException {
        return deliver(undelivered != null ? undelivered : update(slice(input, offset, length)), output, at);
    }

    @Override
    protected final int engineDoFinal(byte[] input, int offset, int length, byte[] output, int at)
            throws ShortBufferException, IllegalBlockSizeException, BadPaddingException {
        return deliver(undelivered != null ? undelivered : finish(slice(input, offset, length)), output, at);
    }

    private int deliver(byte[] result, byte[] output, int at) throws ShortBufferException {
        undelivered = result.length > output.length - at ? result : null;
        if (undelivered != null) {
            throw new ShortBufferException("output buffer too short for " + result.length + " bytes");
        }
        System.arraycopy(result, 0, output, at, result.length);
        return result.length;
    }

    @Override
    protected final void engineUpdateAAD(byte[] input, int offset, int length) {
        engine.updateAAD(input, offset, length);
    }

    @Override
    protected final void engineUpdateAAD(ByteBuffer input) { engine.updateAAD(input); }

    @Override
    protected final byte[] engineWrap(Key key) throws IllegalBlockSizeException {
        try {
            return finish(key.getEncoded());
        } catch (BadPaddingException failure) {
            throw new IllegalBlockSizeException(failure.getMessage());
        }
    }

    @Override
    protected final Key engineUnwrap(byte[] wrapped, String algorithm, int kind)
            throws InvalidKeyException, NoSuchAlgorithmException {
        try {
            byte[] key = finish(wrapped);
            return switch (kind) {
                case Cipher.PUBLIC_KEY -> KeyFactory.getInstance(algorithm).generatePublic(new X509EncodedKeySpec(key));
                case Cipher.PRIVATE_KEY ->
                        KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(key));
                default -> new SecretKeySpec(key, algorithm);
            };
        } catch (IllegalBlockSizeException | BadPaddingException | InvalidKeySpecException failure) {
            throw new InvalidKeyException(failure);
        }
    }
}
