import java.math.BigInteger;
import java.security.*;
import java.security.spec.*;
import java.util.*;
import java.util.concurrent.Callable;
import javax.crypto.*;
import javax.crypto.spec.*;

/** The expected output is that of Conscrypt 2.5 and of Android 14's Bouncy Castle, installed in this order. */
public class Crypto {
    static final byte[] TEXT = "seventeen letters".getBytes();

    /** Only the class of an exception is shown: the providers' messages change with their versions. */
    static void show(String name, Callable<Object> body) {
        try {
            Object result = body.call();
            System.out.println(name + ": "
                    + (result instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : result));
        } catch (Exception thrown) {
            Class<?> type = thrown.getClass();
            System.out.println(name + ": "
                    + (type.getName().startsWith("java") ? type : type.getSuperclass()).getSimpleName());
        }
    }

    static byte[] bytes(int length) { return Arrays.copyOf("0123456789abcdefghijklmnopqrstuvwxyz".getBytes(), length); }

    static Cipher cipher(String name, int mode, Key key, AlgorithmParameterSpec parameters) throws Exception {
        Cipher cipher = Cipher.getInstance(name);
        cipher.init(mode, key, parameters);
        return cipher;
    }

    /** The provider, the encrypted text, and the lengths that come back when it is decrypted in two steps. */
    static String roundTrip(String name, Key key, AlgorithmParameterSpec parameters) throws Exception {
        byte[] hidden = cipher(name, Cipher.ENCRYPT_MODE, key, parameters).doFinal(TEXT);
        Cipher back = cipher(name, Cipher.DECRYPT_MODE, key, parameters);
        byte[] first = back.update(hidden, 0, 16), rest = back.doFinal(hidden, 16, hidden.length - 16);
        String lengths = (first == null ? 0 : first.length) + "+" + rest.length;
        return back.getProvider().getName() + " " + HexFormat.of().formatHex(hidden) + " " + lengths;
    }

    static void symmetric(String name, int keyLength, int ivLength) {
        Key key = new SecretKeySpec(bytes(keyLength), "odd/name");
        show(name + " " + keyLength + " " + ivLength,
                () -> roundTrip(name, key, ivLength == 0 ? null : new IvParameterSpec(bytes(ivLength))));
    }

    static void ciphers() {
        for (String mode : "CBC CTR CFB CFB8 OFB CTS".split(" ")) {
            for (String padding : "NoPadding PKCS7Padding ZeroBytePadding".split(" ")) {
                symmetric("AES/" + mode + "/" + padding, 16, 16);
            }
        }
        for (String name : "AES AES/ECB/PKCS7Padding DESede RC4 Blowfish RC2".split(" ")) symmetric(name, 16, 0);
        symmetric("AES", 32, 16);
        symmetric("AES", 15, 0);
        symmetric("AES/ECB/PKCS5Padding", 16, 16);
        symmetric("AES/CBC/PKCS5Padding", 16, 8);
        symmetric("AES/CBC/ISO7816-4Padding", 24, 16);
        symmetric("AES/CTR/NoPadding", 16, 12);
        symmetric("AES/GCM/NoPadding", 16, 12);
        symmetric("AES/GCM/NoPadding", 16, 16);
        symmetric("AES/GCM/PKCS5Padding", 16, 12);
        symmetric("AES_256/CBC/PKCS5Padding", 16, 16);
        symmetric("DES", 8, 0);
        symmetric("DES", 16, 0);
        symmetric("DES/CBC/PKCS7Padding", 8, 8);
        symmetric("DESede/CBC/PKCS7Padding", 16, 8);
        symmetric("ARC4", 3, 0);
        symmetric("RC4/ECB/NoPadding", 16, 0);
        symmetric("ChaCha20/None/NoPadding", 32, 12);
        symmetric("ChaCha20", 32, 12);
        symmetric("ChaCha20/Poly1305/NoPadding", 32, 12);
        Key key = new SecretKeySpec(bytes(16), "AES");
        for (String name : List.of("AES", "AES/ECB/PKCS5Padding")) {
            for (int length : new int[] {0, 15, 16}) {
                show(name + " decrypts " + length, () ->
                        cipher(name, Cipher.DECRYPT_MODE, key, null).doFinal(bytes(length)));
            }
        }
    }

    static void passwords() {
        String names = "PBEWithMD5AndDES PBEWithSHA1AndRC2 PBEWITHSHAAND256BITAES-CBC-BC"
                + " PBEWithSHA256And128BitAES-CBC-BC PBEWithMD5And256BitAES-CBC-OpenSSL PBEWithSHA1AndDESede"
                + " PBEWithSHAAnd2-KeyTripleDES-CBC PBEWithSHAAnd40BitRC2-CBC";
        char[] password = "pässword".toCharArray();
        for (String name : (names + " PBKDF2WithHmacSHA1").split(" ")) {
            show(name + " key", () -> key(name, new PBEKeySpec(password, bytes(10), 5, 128)).getEncoded());
        }
        for (String name : names.split(" ")) {
            show(name, () -> roundTrip(name, key(name, new PBEKeySpec(password)), new PBEParameterSpec(bytes(8), 5)));
        }
        show("DES key", () -> key("DES", new DESKeySpec(bytes(16))).getEncoded());
    }

    static SecretKey key(String name, KeySpec spec) throws Exception {
        return SecretKeyFactory.getInstance(name).generateSecret(spec);
    }

    static void rsa() throws Exception {
        BigInteger p = BigInteger.valueOf(3).shiftLeft(510).nextProbablePrime(), q = p.nextProbablePrime(),
                one = BigInteger.ONE;
        BigInteger e = BigInteger.valueOf(65537), d = e.modInverse(p.subtract(one).multiply(q.subtract(one)));
        PublicKey open = KeyFactory.getInstance("RSA").generatePublic(new RSAPublicKeySpec(p.multiply(q), e));
        PrivateKey secret = KeyFactory.getInstance("RSA").generatePrivate(new RSAPrivateKeySpec(p.multiply(q), d));
        for (String name : List.of("RSA", "RSA/None/NoPadding", "RSA/NONE/PKCS1Padding")) {
            Cipher there = cipher(name, Cipher.ENCRYPT_MODE, open, null),
                    back = cipher(name, Cipher.DECRYPT_MODE, secret, null);
            show(name, () -> there.getProvider().getName() + " " + there.getBlockSize() + " "
                    + back.doFinal(there.doFinal(TEXT)).length);
        }
        show("OAEP", () -> {
            var both = new OAEPParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT);
            byte[] hidden =
                    cipher("RSA/ECB/OAEPWithSHA-256AndMGF1Padding", Cipher.ENCRYPT_MODE, open, null).doFinal(TEXT);
            return cipher("RSA/ECB/OAEPPadding", Cipher.DECRYPT_MODE, secret, both).doFinal(hidden);
        });
        for (String name : List.of("SHA256withRSA", "SHA1/RSA", "NONEwithRSA", "SHA256withRSA/PSS")) {
            show(name, () -> {
                Signature signer = Signature.getInstance(name);
                signer.initSign(secret);
                signer.update(TEXT);
                byte[] signature = signer.sign();
                signer.initVerify(open);
                signer.update(TEXT);
                return signer.verify(signature) + (name.endsWith("PSS") ? "" : " " + Arrays.hashCode(signature));
            });
        }
    }

    static void names() {
        for (String name : "MD5 SHA256 sha-1 2.16.840.1.101.3.4.2.1 SHA3-256 MD2".split(" ")) {
            show(name, () -> MessageDigest.getInstance(name).getProvider().getName());
        }
        show("SUN", () -> MessageDigest.getInstance("MD5", "SUN"));
        show("BC", () -> Cipher.getInstance("AES/CBC/PKCS7Padding", "BC").getProvider().getName());
        show("HMAC-SHA256", () -> {
            Mac mac = Mac.getInstance("HMAC-SHA256");
            mac.init(new SecretKeySpec(TEXT, "odd"));
            return mac.doFinal();
        });
        show("AES key", () -> KeyGenerator.getInstance("AES").generateKey().getEncoded().length);
        show("HMAC key", () -> KeyGenerator.getInstance("HmacSHA1").generateKey().getEncoded().length);
        show("EC key", () -> KeyPairGenerator.getInstance("EC").generateKeyPair().getPublic().getEncoded().length);
        show("random", () -> new SecureRandom().getAlgorithm());
        show("a seed is ignored", () -> {
            SecureRandom first = SecureRandom.getInstance("SHA1PRNG"), second = SecureRandom.getInstance("SHA1PRNG");
            first.setSeed(TEXT);
            second.setSeed(TEXT);
            return first.nextLong() != second.nextLong();
        });
    }

    public static void main(String[] args) throws Exception {
        ciphers();
        passwords();
        rsa();
        names();
    }
}
