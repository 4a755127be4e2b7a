package java.security;

import jdk.internal.core.android.crypto.JdkServices;

final class SecurityAndroidPatch {
    private static native String getProperty$(String key);

    /** Until a program sets them, three properties name the JDK's choices, which only the JDK's code gets. */
    public static String getProperty(String key) {
        String value = getProperty$(key);
        String android = switch (key + "=" + value) {
            case "keystore.type=pkcs12" -> "BKS";
            case "ssl.KeyManagerFactory.algorithm=SunX509" -> "PKIX";
            case "securerandom.strongAlgorithms=NativePRNGBlocking:SUN,DRBG:SUN" -> "SHA1PRNG:AndroidOpenSSL";
            default -> null;
        };
        return android == null || JdkServices.areWanted() ? value : android;
    }
}
