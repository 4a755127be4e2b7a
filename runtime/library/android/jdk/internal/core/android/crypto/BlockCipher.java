package jdk.internal.core.android.crypto;

import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.crypto.BadPaddingException;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.SecretKey;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES, DES, triple DES, Blowfish and RC2. The JDK does the modes, and the padding is done here. */
class BlockCipher extends CipherAdapter {
    private static final String OPENSSL = ":Cipher functions:OPENSSL_internal:";

    private final String algorithm;
    private final boolean isConscrypt;
    /** Null if the program has named none, which means ECB. */
    private String mode;
    private Padding padding = Padding.PKCS7;

    private SecureRandom random;
    private long consumed;
    /** The end of what has been decrypted, which may turn out to be padding. */
    private byte[] held = EMPTY;

    BlockCipher(String algorithm, String mode, boolean isConscrypt) {
        this.algorithm = algorithm;
        this.mode = mode;
        this.isConscrypt = isConscrypt;
    }

    static BlockCipher conscrypt(String transformation) throws NoSuchPaddingException {
        String[] parts = transformation.split("/");
        BlockCipher cipher = new BlockCipher(parts[0], parts[1], true);
        cipher.engineSetPadding(parts[2]);
        return cipher;
    }

    static BlockCipher bouncyCastle(String algorithm) { return new BlockCipher(algorithm, null, false); }

    @Override
    boolean isConscrypt() { return isConscrypt; }

    @Override
    protected void engineSetMode(String name) throws NoSuchAlgorithmException {
        mode = name.toUpperCase(Locale.ROOT);
        if (mode.equals("CCM")) throw JdkServices.gap("the cipher mode CCM");
        boolean hasFeedback = mode.startsWith("CFB") || mode.startsWith("OFB");
        if (!hasFeedback && !List.of("ECB", "CBC", "CTR", "CTS", "GCM").contains(mode)) super.engineSetMode(name);
    }

    @Override
    protected void engineSetPadding(String name) throws NoSuchPaddingException {
        padding = Padding.named(name);
        // Padding leaves no text to steal.
        if (isMode("CTS") && padding != Padding.NONE) mode = "CBC";
        if (isMode("GCM") && padding != Padding.NONE) throw new NoSuchPaddingException("GCM takes no padding");
    }

    private boolean isMode(String name) { return name.equals(mode == null ? "ECB" : mode); }

    private boolean isAes() { return algorithm.startsWith("AES"); }

    @Override
    protected int engineGetBlockSize() { return isAes() ? 16 : 8; }

    /** What the text is padded to. A mode such as CFB8 names it, in bits. */
    private int unit() {
        return mode != null && mode.length() > 3 ? Integer.parseInt(mode.substring(3)) / 8 : engineGetBlockSize();
    }

    @Override
    protected int engineGetOutputSize(int length) {
        int size = held.length + engine.getOutputSize(length);
        return encrypts && padding != Padding.NONE ? size + unit() - size % unit() : size;
    }

    @Override
    void start(Key key, AlgorithmParameterSpec parameters, SecureRandom random)
            throws InvalidKeyException, InvalidAlgorithmParameterException {
        String name = isAes() ? "AES" : algorithm;
        SecretKey plainKey = new SecretKeySpec(material(bytesOf(key)), name);
        // The JDK's GCM would refuse a key and an IV that it has seen.
        if (engine == null || isMode("GCM")) {
            engine = JdkServices.cipher(name + "/" + (mode == null ? "ECB" : mode) + "/NoPadding");
        }
        engine.init(direction(), plainKey, isMode("GCM") ? StreamCipher.forGcm(parameters) : iv(parameters, random),
                random);
        this.random = random;
        consumed = 0;
        held = EMPTY;
    }

    private byte[] material(byte[] key) throws InvalidKeyException {
        if (isAes()) checkAesKey(algorithm, key);
        // Triple DES with two keys uses the first again.
        return algorithm.equals("DESEDE") && key.length == 16 ? join(key, Arrays.copyOf(key, 8)) : key;
    }

    private IvParameterSpec iv(AlgorithmParameterSpec parameters, SecureRandom random)
            throws InvalidAlgorithmParameterException {
        int size = engineGetBlockSize();
        byte[] iv = parameters instanceof IvParameterSpec given ? given.getIV() : null;
        if (iv == null && parameters != null && !isConscrypt) throw wrong("unknown parameter type.");
        if (isMode("ECB")) {
            // With no mode in its name, the cipher ignores an IV.
            if (iv != null && mode != null) throw wrong("IV not used in ECB mode");
            return null;
        }
        if (iv == null) {
            if (!encrypts) {
                throw wrong(isConscrypt ? "IV must be specified in " + mode + " mode" : "no IV set when one expected");
            }
            random.nextBytes(iv = new byte[size]);
        }
        // Bouncy Castle starts a counter at zero after a shorter IV.
        if (!isConscrypt && isMode("CTR") && iv.length >= size / 2 && iv.length < size) iv = Arrays.copyOf(iv, size);
        if (iv.length == size) return new IvParameterSpec(iv);
        throw wrong(isConscrypt ? "expected IV length of " + size + " but was " + iv.length
                : "IV must be " + size + " bytes long.");
    }

    private static InvalidAlgorithmParameterException wrong(String why) {
        return new InvalidAlgorithmParameterException(why);
    }

    @Override
    byte[] update(byte[] input) {
        consumed += input.length;
        byte[] output = super.update(input);
        if (encrypts || padding == Padding.NONE) return output;
        output = join(held, output);
        int ready = consumed % unit() == 0 ? Math.max(output.length - unit(), 0)
                : output.length - output.length % unit();
        held = Arrays.copyOfRange(output, ready, output.length);
        return Arrays.copyOf(output, ready);
    }

    @Override
    byte[] finish(byte[] input) throws IllegalBlockSizeException, BadPaddingException {
        int partial = (int) ((consumed + input.length) % unit());
        byte[] earlier = held;
        consumed = 0;
        held = EMPTY;
        if (padding == Padding.NONE) {
            if (partial == 0 || !isMode("ECB") && !isMode("CBC")) return engine.doFinal(input);
            throw misfit(input, partial, "1e00006a", "DATA_NOT_MULTIPLE_OF_BLOCK_LENGTH",
                    "data not block size aligned");
        }
        if (encrypts) return engine.doFinal(join(input, padding.filler(unit() - partial, random)));
        if (partial != 0) {
            throw misfit(input, partial, "1e00007b", "WRONG_FINAL_BLOCK_LENGTH", "last block incomplete in decryption");
        }
        byte[] text = join(earlier, engine.doFinal(input));
        if (text.length == 0 && !isConscrypt) {
            throw new IllegalBlockSizeException("last block incomplete in decryption");
        }
        int filler = text.length == 0 ? 0 : padding.lengthIn(text, unit());
        if (filler < 0) {
            throw new BadPaddingException(isConscrypt ? "error:1e000065" + OPENSSL + "BAD_DECRYPT"
                    : "pad block corrupted");
        }
        return Arrays.copyOf(text, text.length - filler);
    }

    /** Resets the engine by completing its block, and gives the provider's exception for a partial one. */
    private IllegalBlockSizeException misfit(byte[] input, int partial, String code, String reason, String bouncyCastle)
            throws IllegalBlockSizeException, BadPaddingException {
        engine.doFinal(Arrays.copyOf(input, input.length + unit() - partial));
        return new IllegalBlockSizeException(isConscrypt ? "error:" + code + OPENSSL + reason : bouncyCastle);
    }
}
