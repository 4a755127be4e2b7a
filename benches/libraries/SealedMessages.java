import java.security.MessageDigest;
import java.util.*;
import javax.crypto.*;
import javax.crypto.spec.*;

/** Encrypts, signs and encodes messages of a few KB, with the JDK's cryptography. */
public class SealedMessages {
    static long round() throws Exception {
        Random random = new Random(6);
        byte[] key = MessageDigest.getInstance("SHA-256").digest(new byte[1]), text = new byte[8000],
                nonce = new byte[12];
        random.nextBytes(text);
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        long sum = 0;
        for (int i = 0; i < 5000; i++) {
            random.nextBytes(nonce);
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, nonce));
            byte[] sealed = cipher.doFinal(text, 0, random.nextInt(text.length));
            sum += Base64.getEncoder().encodeToString(mac.doFinal(sealed)).hashCode();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long checksum = 0;
        for (int round = 0, rounds = Integer.parseInt(args[0]); round < rounds; round++) {
            long start = System.nanoTime();
            checksum = round();
            System.err.println("round " + round + " " + (System.nanoTime() - start));
        }
        System.out.println(checksum);
    }
}
