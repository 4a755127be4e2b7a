package jdk.internal.core.android.crypto;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/** How Bouncy Castle derives a key and an IV from a password. The name of an algorithm says it all. */
final class PasswordScheme {
    private static final String AES_SIZES = "128 192 256";
    private static final int DIGEST_BLOCK = 64;

    static final String NAMES = String.join(" ",
            AndroidProviders.each("MD5ANDDES MD5ANDRC2 SHA1ANDDES SHA1ANDRC2", "PBEWITH*,PBEWITH*-CBC"),
            AndroidProviders.each(AES_SIZES, "PBEWITHMD5AND*BITAES-CBC-OPENSSL"),
            AndroidProviders.each(AES_SIZES, "PBEWITHSHA256AND*BITAES-CBC-BC,PBEWITHSHA-256AND*BITAES-CBC-BC"),
            AndroidProviders.each("128BITAES-CBC-BC 192BITAES-CBC-BC 256BITAES-CBC-BC 2-KEYTRIPLEDES-CBC 40BITRC2-CBC"
                    + " 128BITRC2-CBC 40BITRC4 128BITRC4 TWOFISH-CBC",
                    "PBEWITHSHAAND*,PBEWITHSHA1AND*,PBEWITHSHA-1AND*"),
            "PBEWITHSHAAND3-KEYTRIPLEDES-CBC,PBEWITHSHA1AND3-KEYTRIPLEDES-CBC,PBEWITHSHA1ANDDESEDE");

    final String cipher;
    private final String digest;
    private final boolean isPkcs12, isOpenSsl;
    private final int keyLength, ivLength;

    PasswordScheme(String name) {
        String target = name.substring(name.indexOf("AND") + "AND".length());
        cipher = target.contains("TRIPLEDES") ? "DESEDE" : target.replaceAll("^[0-9]+BIT|-.*", "");
        digest = name.contains("MD5") ? "MD5" : name.contains("SHA256") ? "SHA-256" : "SHA-1";
        isOpenSsl = name.endsWith("OPENSSL");
        isPkcs12 = !isOpenSsl && !target.equals("DES") && !target.equals("RC2");
        keyLength = target.contains("BIT") ? Integer.parseInt(target.substring(0, target.indexOf("BIT"))) / 8
                : target.contains("-KEY") ? 8 * (target.charAt(0) - '0')
                : isPkcs12 ? 32 : 8;
        ivLength = cipher.equals("AES") ? 16 : 8;
    }

    /** PKCS #12 takes two bytes of each char and a final zero, and the others one. */
    byte[] bytesOf(char[] password) {
        int width = isPkcs12 ? 2 : 1;
        byte[] bytes = new byte[isPkcs12 && password.length > 0 ? 2 * password.length + 2 : password.length];
        for (int i = 0; i < width * password.length; i++) {
            bytes[i] = (byte) (password[i / width] >> (i % width == width - 1 ? 0 : 8));
        }
        return bytes;
    }

    /** The key, and then the IV. */
    byte[][] derive(char[] password, byte[] salt, int iterations) {
        byte[] secret = bytesOf(password), key, iv;
        if (isPkcs12) {
            key = pkcs12(1, secret, salt, iterations, keyLength);
            iv = pkcs12(2, secret, salt, iterations, ivLength);
        } else {
            // PKCS #5 needs one digest. OpenSSL chains more, and ignores the count.
            byte[] both = CipherAdapter.EMPTY, last = both;
            while (both.length < keyLength + ivLength) {
                last = hash(CipherAdapter.join(CipherAdapter.join(last, secret), salt), isOpenSsl ? 1 : iterations);
                both = CipherAdapter.join(both, last);
            }
            key = Arrays.copyOf(both, keyLength);
            iv = Arrays.copyOfRange(both, keyLength, keyLength + ivLength);
        }
        for (int i = 0; cipher.startsWith("DES") && i < key.length; i++) {
            key[i] ^= (byte) (~Integer.bitCount(key[i] & 0xff) & 1);
        }
        return new byte[][] {key, iv};
    }

    /** RFC 7292, appendix B.2. */
    private byte[] pkcs12(int purpose, byte[] secret, byte[] salt, int iterations, int length) {
        byte[] head = toBlocks(new byte[] {(byte) purpose});
        byte[] input = CipherAdapter.join(toBlocks(salt), toBlocks(secret));
        byte[] result = CipherAdapter.EMPTY;
        while (result.length < length) {
            byte[] part = hash(CipherAdapter.join(head, input), iterations), addend = toBlocks(part);
            result = CipherAdapter.join(result, part);
            for (int i = input.length - 1, carry = 0; i >= 0; i--) {
                int place = i % DIGEST_BLOCK;
                carry = (place == DIGEST_BLOCK - 1 ? 1 : carry >> 8) + (input[i] & 0xff) + (addend[place] & 0xff);
                input[i] = (byte) carry;
            }
        }
        return Arrays.copyOf(result, length);
    }

    /** Repeats the bytes to fill whole blocks. */
    private static byte[] toBlocks(byte[] bytes) {
        byte[] blocks = new byte[(bytes.length + DIGEST_BLOCK - 1) / DIGEST_BLOCK * DIGEST_BLOCK];
        for (int i = 0; i < blocks.length; i++) blocks[i] = bytes[i % bytes.length];
        return blocks;
    }

    private byte[] hash(byte[] input, int times) {
        try {
            MessageDigest engine = MessageDigest.getInstance(digest);
            for (int i = 0; i < Math.max(times, 1); i++) input = engine.digest(input);
            return input;
        } catch (NoSuchAlgorithmException inEveryJdk) {
            throw new InternalError(inEveryJdk);
        }
    }
}
