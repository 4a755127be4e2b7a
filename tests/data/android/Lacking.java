import java.security.KeyStore;
import javax.crypto.Cipher;

/** Asks for two things that only Android has, and for one that it lacks too. */
public class Lacking extends Cases {
    public static void main(String[] args) {
        show("key store", () -> KeyStore.getInstance("AndroidKeyStore"));
        show("cipher", () -> Cipher.getInstance("AES/GCM-SIV/NoPadding"));
        show("nowhere", () -> Cipher.getInstance("Enigma"));
    }
}
