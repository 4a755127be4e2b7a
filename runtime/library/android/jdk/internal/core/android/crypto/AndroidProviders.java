package jdk.internal.core.android.crypto;

import java.security.KeyPairGeneratorSpi;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.SecureRandom;
import java.util.StringJoiner;

/** What each provider of Android 14 offers, and what serves it here. */
public final class AndroidProviders {
    private static final String HMACS = each("MD5 SHA1 SHA224 SHA256 SHA384 SHA512", "Hmac*,HMAC-*,HMAC/*");
    private static final String SHAS = "SHA1 SHA224 SHA256 SHA384 SHA512";
    private static final String PBES2 = each(SHAS, "PBEWithHmac*AndAES_128 PBEWithHmac*AndAES_256");

    private AndroidProviders() {}

    public static Provider[] all() {
        return new Provider[] {
            conscrypt(),
            new TableProvider("CertPathProvider", "1.0", "Provider of CertPathBuilder and CertPathVerifier")
                    .jdk("CertPathBuilder", "PKIX")
                    .jdk("CertPathValidator", "PKIX"),
            bouncyCastle(),
            new TableProvider("HarmonyJSSE", "1.0", "Harmony JSSE Provider")
                    .jdk("KeyManagerFactory", "PKIX,X509")
                    .jdk("TrustManagerFactory", "PKIX,X509")
                    .lacking("KeyStore", "AndroidCAStore"),
            new TableProvider("AndroidKeyStore", "1.0", "Android KeyStore security provider")
                    .lacking("KeyStore", "AndroidKeyStore")
                    .own("KeyGenerator", "AES DESede " + each(SHAS, "Hmac*"), AndroidProviders::inHardware)
                    .own("KeyPairGenerator", "EC RSA", AndroidProviders::inHardware),
        };
    }

    private static Provider conscrypt() {
        String padded = "AES/ECB AES/CBC AES_128/ECB AES_128/CBC AES_256/ECB AES_256/CBC DESEDE/CBC";
        String oaep = each("1 224 256 384 512", "OAEPWithSHA-*AndMGF1Padding");
        return new TableProvider("AndroidOpenSSL", "1.0", "Android's OpenSSL-backed security provider")
                .jdk("AlgorithmParameters", "AES DESEDE,TDEA EC GCM OAEP")
                .own("AlgorithmParameters", "PSS", name ->
                        TableProvider.ofJdk("AlgorithmParameters", "RSASSA-PSS", null))
                .lacking("AlgorithmParameters", "ChaCha20")
                .jdk("CertificateFactory", "X509,X.509")
                .own("Cipher", each(padded, "*/NoPadding */PKCS5Padding,*/PKCS7Padding"), BlockCipher::conscrypt)
                .own("Cipher", "AES/CTR/NoPadding", BlockCipher::conscrypt)
                .own("Cipher", "AES/GCM/NoPadding,GCM AES_128/GCM/NoPadding AES_256/GCM/NoPadding", StreamCipher::new)
                .own("Cipher", "ARC4,ARCFOUR,RC4 ChaCha20 ChaCha20/Poly1305/NoPadding,ChaCha20-Poly1305",
                        StreamCipher::new)
                .own("Cipher", each("NoPadding PKCS1Padding OAEPPadding " + oaep, "RSA/ECB/*,RSA/None/*"),
                        RsaCipher::new)
                .lacking("Cipher", each("AES AES_128 AES_256", "*/GCM-SIV/NoPadding") + " " + PBES2)
                .jdk("KeyAgreement", "ECDH XDH")
                .jdk("KeyFactory", "EC RSA XDH")
                .own("KeyGenerator", "AES ARC4,RC4 ChaCha20 " + HMACS, RandomKeys::new)
                .jdk("KeyGenerator", "DESEDE,TDEA")
                .jdk("KeyManagerFactory", "PKIX,X509")
                .own("KeyPairGenerator", "EC RSA XDH", AndroidProviders::keyPairs)
                .jdk("Mac", HMACS)
                .lacking("Mac", "AESCMAC " + each("224 256 384 512", "PBEWITHHMACSHA*"))
                .jdk("MessageDigest", "MD5 SHA-1,SHA1,SHA " + each("224 256 384 512", "SHA-*,SHA*"))
                .jdk("SSLContext", "Default SSL TLS TLSv1 TLSv1.1 TLSv1.2 TLSv1.3")
                .own("SecretKeyFactory", "DESEDE,TDEA", SecretKeys::new)
                // Despite its name, this takes no notice of a seed.
                .own("SecureRandom", "SHA1PRNG", name -> TableProvider.ofJdk("SecureRandom", "NativePRNG", null))
                .jdk("Signature", each("MD5 " + SHAS, "*withRSA,*withRSAEncryption,*/RSA"))
                .jdk("Signature", "NONEwithECDSA SHA1withECDSA,ECDSA,ECDSAwithSHA1")
                .jdk("Signature", each("SHA224 SHA256 SHA384 SHA512", "*withECDSA,*/ECDSA"))
                .own("Signature", "NONEwithRSA " + each(SHAS, "*withRSA/PSS,*withRSAandMGF1"), RsaSignature::new)
                .jdk("TrustManagerFactory", "PKIX,X509");
    }

    private static Provider bouncyCastle() {
        return new TableProvider("BC", "1.68", "BouncyCastle Security Provider v1.68")
                .jdk("AlgorithmParameterGenerator", "DH,DiffieHellman DSA")
                .jdk("AlgorithmParameters", "BLOWFISH DES DH,DiffieHellman DSA " + PBES2)
                .lacking("AlgorithmParameters", "PKCS12PBE")
                .jdk("CertPathBuilder", "PKIX")
                .jdk("CertPathValidator", "PKIX")
                .jdk("CertStore", "Collection")
                .own("Cipher", "AES BLOWFISH DES DESEDE,TDEA", BlockCipher::bouncyCastle)
                .own("Cipher", PasswordScheme.NAMES, PasswordCipher::new)
                .own("Cipher", "RSA", RsaCipher::new)
                .jdk("Cipher", "AESWRAP,AESKW DESEDEWRAP")
                .jdk("KeyAgreement", "DH,DiffieHellman")
                .jdk("KeyFactory", "DH,DiffieHellman DSA")
                .jdk("KeyGenerator", "BLOWFISH DES")
                .own("KeyGenerator", "ARC4,RC4", RandomKeys::new)
                .jdk("KeyPairGenerator", "DH,DiffieHellman DSA")
                .own("KeyPairGenerator", "RSA", AndroidProviders::keyPairs)
                .jdk("KeyStore", "PKCS12")
                .lacking("KeyStore", "BKS BouncyCastle")
                .lacking("Mac", "PBEWITHHMACSHA PBEWITHHMACSHA1")
                .own("SecretKeyFactory", "DES " + PasswordScheme.NAMES, SecretKeys::new)
                .jdk("SecretKeyFactory", each(SHAS, "PBKDF2WithHmac*"))
                .lacking("SecretKeyFactory", "PBEWITHHMACSHA1 PBKDF2WithHmacSHA1And8BIT " + PBES2)
                .jdk("Signature", "NONEWITHDSA SHA1withDSA,DSA,DSAwithSHA1,SHA/DSA SHA224WITHDSA SHA256WITHDSA");
    }

    /** The template once for each word, which takes the place of its stars. */
    static String each(String words, String template) {
        StringJoiner all = new StringJoiner(" ");
        for (String word : words.split(" ")) all.add(template.replace("*", word));
        return all.toString();
    }

    /** Newer JDKs make longer keys by default. */
    private static Object keyPairs(String algorithm) throws NoSuchAlgorithmException {
        var generator = (KeyPairGeneratorSpi) TableProvider.ofJdk("KeyPairGenerator", algorithm, null);
        if (!algorithm.equals("XDH")) generator.initialize(algorithm.equals("RSA") ? 2048 : 256, new SecureRandom());
        return generator;
    }

    private static Object inHardware(String algorithm) throws NoSuchAlgorithmException {
        throw JdkServices.gap("keys in the device's AndroidKeyStore");
    }
}
