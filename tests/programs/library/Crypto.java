import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.*;
import javax.crypto.spec.*;

/** Base64, digests, MACs and ciphers. */
public class Crypto {
    static final byte[] TEXT = "attack at dawn, or a bit later!!".getBytes();
    static final byte[] KEY = "0123456789abcdefghijklmnopqrstuv".getBytes();

    static void print(String name, byte[] bytes) {
        System.out.println(name + " " + HexFormat.of().formatHex(bytes));
    }

    static void roundTrip(String transformation, SecretKey key, AlgorithmParameterSpec parameters) throws Exception {
        Cipher cipher = Cipher.getInstance(transformation);
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        byte[] secret = cipher.doFinal(TEXT);
        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        print(transformation + " " + new String(cipher.doFinal(secret)), secret);
    }

    public static void main(String[] args) throws Exception {
        String encoded = Base64.getUrlEncoder().withoutPadding().encodeToString(new byte[] {-5, -1, 0, 1});
        print(encoded, Base64.getUrlDecoder().decode(encoded));
        print("mime", Base64.getMimeDecoder().decode("YW\r\nJj"));
        for (String name : new String[] {"MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256"}) {
            print(name, MessageDigest.getInstance(name).digest(TEXT));
        }
        for (String name : new String[] {"HmacSHA1", "HmacSHA256"}) {
            Mac mac = Mac.getInstance(name);
            mac.init(new SecretKeySpec(KEY, name));
            print(name, mac.doFinal(TEXT));
        }

        SecretKey aes = new SecretKeySpec(KEY, "AES");
        roundTrip("AES", new SecretKeySpec(KEY, 0, 16, "AES"), null);
        roundTrip("AES/CBC/PKCS5Padding", aes, new IvParameterSpec(KEY, 4, 16));
        roundTrip("AES/CTR/NoPadding", aes, new IvParameterSpec(KEY, 4, 16));
        roundTrip("AES/GCM/NoPadding", aes, new GCMParameterSpec(128, KEY, 0, 12));
        SecretKey des = SecretKeyFactory.getInstance("DES").generateSecret(new DESKeySpec(KEY));
        roundTrip("DES/CBC/PKCS5Padding", des, new IvParameterSpec(KEY, 0, 8));
        roundTrip("DESede", new SecretKeySpec(KEY, 0, 24, "DESede"), null);
        roundTrip("RC4", new SecretKeySpec(KEY, "RC4"), null);
        PBEKeySpec password = new PBEKeySpec("secret".toCharArray(), KEY, 3, 128);
        print("PBKDF2", SecretKeyFactory.getInstance("PBKDF2WithHmacSHA1").generateSecret(password).getEncoded());

        SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
        seeded.setSeed(KEY);
        KeyGenerator generator = KeyGenerator.getInstance("AES");
        generator.init(128, seeded);
        print("seeded key", generator.generateKey().getEncoded());
        System.out.println(new SecureRandom().nextLong() == new SecureRandom().nextLong());
        try {
            Cipher cipher = Cipher.getInstance("AES");
            cipher.init(Cipher.DECRYPT_MODE, aes);
            cipher.doFinal(TEXT);
        } catch (GeneralSecurityException e) {
            System.out.println(e.getClass());
        }
        try {
            MessageDigest.getInstance("SHA-0");
        } catch (GeneralSecurityException e) {
            System.out.println(e);
        }
    }
}
