import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.security.Security;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.text.AttributedString;
import java.text.Bidi;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.TimeZone;
import java.util.logging.Level;
import java.util.logging.LogManager;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Parts of the JDK that call back into the core library in ways of their own. */
public class Services {
    /** Self-signed, with a key that was made for this test and thrown away. */
    static final String CERTIFICATE = """
            MIIBwzCCASygAwIBAgIJAICVH1yTHdDAMA0GCSqGSIb3DQEBCwUAMBIxEDAOBgNVBAMTB2V4YW1wbGUwHhcNMjYxMjMxMTM1MjA3
            WhcNMjcwMzMxMTM1MjA3WjASMRAwDgYDVQQDEwdleGFtcGxlMIGfMA0GCSqGSIb3DQEBAQUAA4GNADCBiQKBgQDJHg5ffuHTHVOI
            bCgxNNRBsMjH3Ed8MH66SNIb45Y+nwCO4Ld0UJlJaycEgpEaQutOIxtTMSZuigt9qKHKpSesjBEJpGyZ0SwA61fykNJ+8S1i+tev
            BMS26Yx4jJBygdL3e3pI9SKcWqx3JA6xCNH8cqe/jOJCXBQhb4X7nDdBTQIDAQABoyEwHzAdBgNVHQ4EFgQUcKuQJt8usUvG0tAJ
            hIRC6CZyuCcwDQYJKoZIhvcNAQELBQADgYEAx8BISz4edyNhFYa/LFYtMq2TqLYYkxmKOa93k+btVcOSlbOz0H7Toi9RyorjyoNy
            3vNj5eqcRr/fqKvZx94gcXHuFgRapeHxAWMeInY/x1z7ODCDRGFTriVz2A17pPeeY6L7CT8HHmR+W1QOLRnoB74Cg0K/8e+PmHow
            OeKu8o0=
            """;

    static void authenticatedEncryption() throws Exception {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        SecretKeySpec key = new SecretKeySpec(new byte[16], "AES");
        GCMParameterSpec nonce = new GCMParameterSpec(128, new byte[12]);
        cipher.init(Cipher.ENCRYPT_MODE, key, nonce);
        byte[] sealed = cipher.doFinal("a secret".getBytes());
        System.out.println(HexFormat.of().formatHex(sealed));
        sealed[0] ^= 1;
        cipher.init(Cipher.DECRYPT_MODE, key, nonce);
        try {
            cipher.doFinal(ByteBuffer.wrap(sealed), ByteBuffer.allocate(8));
        } catch (AEADBadTagException e) {
            System.out.println("forged");
        }
    }

    public static void main(String[] args) throws Exception {
        Level audit = new Level("AUDIT", 850) {};
        System.out.println((Level.parse("850") == audit) + " " + LogManager.getLogManager().getProperty(".level"));

        byte[] encoded = Base64.getMimeDecoder().decode(CERTIFICATE);
        var certificate = CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
        System.out.println(((X509Certificate) certificate).getSubjectX500Principal());
        authenticatedEncryption();
        System.out.println(Security.getProviders("Cipher.AES")[0].getName() + " " + (Security.getProviders("Cipher.None") == null)
                + " " + Security.getProviders(Map.of("Signature.SHA1withDSA KeySize", "512"))[0].getName()
                + " " + (Security.getProviders("Signature.SHA1withDSA KeySize:99999") == null));

        System.out.println(new Bidi(new AttributedString("a\u05d0").getIterator()).getRunCount());
        System.out.println(int.class.describeConstable().get().descriptorString());
        System.out.println(Thread.State.NEW.describeConstable().get() + " " + Byte.valueOf("7").describeConstable().get());
        System.clearProperty("user.timezone");
        TimeZone.setDefault(null);
        System.out.println(TimeZone.getDefault().getRawOffset());
    }
}
