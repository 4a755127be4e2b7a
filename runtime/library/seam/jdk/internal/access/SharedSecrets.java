package jdk.internal.access;

import jdk.internal.core.Refusal;

/**
 * Lets one package of the JDK call into another's internals. A class registers its accessor here as it is initialized,
 * so a getter initializes that class if need be.
 */
public final class SharedSecrets {
    private static JavaLangAccess lang;
    private static JavaUtilCollectionAccess utilCollection;
    private static JavaUtilConcurrentTLRAccess utilConcurrentRandom;
    private static JavaUtilConcurrentFJPAccess utilConcurrentPool;
    private static JavaNioAccess nio;
    private static JavaNetUriAccess netUri;
    private static JavaNetURLAccess netUrl;
    private static JavaUtilResourceBundleAccess utilResourceBundle;
    private static JavaSecuritySpecAccess securitySpec;
    private static JavaSecuritySignatureAccess securitySignature;
    private static JavaxCryptoSpecAccess cryptoSpec;
    private static JavaxSecurityAccess x500;

    private SharedSecrets() {}

    public static void setJavaLangAccess(JavaLangAccess access) { lang = access; }

    public static JavaLangAccess getJavaLangAccess() {
        if (lang == null) initialize("java.lang.LangAccess");
        return lang;
    }

    public static void setJavaUtilCollectionAccess(JavaUtilCollectionAccess access) { utilCollection = access; }

    public static JavaUtilCollectionAccess getJavaUtilCollectionAccess() {
        if (utilCollection == null) initialize("java.util.ImmutableCollections$Access");
        return utilCollection;
    }

    public static void setJavaUtilConcurrentTLRAccess(JavaUtilConcurrentTLRAccess access) {
        utilConcurrentRandom = access;
    }

    public static JavaUtilConcurrentTLRAccess getJavaUtilConcurrentTLRAccess() {
        if (utilConcurrentRandom == null) initialize("java.util.concurrent.ThreadLocalRandom$Access");
        return utilConcurrentRandom;
    }

    public static void setJavaUtilConcurrentFJPAccess(JavaUtilConcurrentFJPAccess access) {
        utilConcurrentPool = access;
    }

    public static JavaUtilConcurrentFJPAccess getJavaUtilConcurrentFJPAccess() {
        if (utilConcurrentPool == null) initialize("java.util.concurrent.ForkJoinPool");
        return utilConcurrentPool;
    }

    public static void setJavaNioAccess(JavaNioAccess access) { nio = access; }

    public static JavaNioAccess getJavaNioAccess() {
        if (nio == null) initialize("java.nio.Buffer");
        return nio;
    }

    public static void setJavaNetUriAccess(JavaNetUriAccess access) { netUri = access; }

    public static JavaNetUriAccess getJavaNetUriAccess() {
        if (netUri == null) initialize("java.net.URI");
        return netUri;
    }

    public static void setJavaNetURLAccess(JavaNetURLAccess access) { netUrl = access; }

    public static JavaNetURLAccess getJavaNetURLAccess() {
        if (netUrl == null) initialize("java.net.URL");
        return netUrl;
    }

    public static void setJavaUtilResourceBundleAccess(JavaUtilResourceBundleAccess access) {
        utilResourceBundle = access;
    }

    public static JavaUtilResourceBundleAccess getJavaUtilResourceBundleAccess() {
        if (utilResourceBundle == null) initialize("java.util.ResourceBundle");
        return utilResourceBundle;
    }

    public static void setJavaSecuritySpecAccess(JavaSecuritySpecAccess access) { securitySpec = access; }

    public static JavaSecuritySpecAccess getJavaSecuritySpecAccess() {
        if (securitySpec == null) initialize("java.security.spec.EncodedKeySpec");
        return securitySpec;
    }

    public static void setJavaSecuritySignatureAccess(JavaSecuritySignatureAccess access) {
        securitySignature = access;
    }

    public static JavaSecuritySignatureAccess getJavaSecuritySignatureAccess() {
        if (securitySignature == null) initialize("java.security.Signature");
        return securitySignature;
    }

    public static void setJavaxCryptoSpecAccess(JavaxCryptoSpecAccess access) { cryptoSpec = access; }

    public static JavaxCryptoSpecAccess getJavaxCryptoSpecAccess() {
        if (cryptoSpec == null) initialize("javax.crypto.spec.SecretKeySpec");
        return cryptoSpec;
    }

    public static void setJavaxSecurityAccess(JavaxSecurityAccess access) { x500 = access; }

    public static JavaxSecurityAccess getJavaxSecurityAccess() {
        if (x500 == null) initialize("javax.security.auth.x500.X500Principal");
        return x500;
    }

    public static JavaUtilJarAccess javaUtilJarAccess() { return () -> false; }

    public static void setJavaNetHttpCookieAccess(JavaNetHttpCookieAccess unused) {}

    public static void setJavaSecurityAccess(JavaSecurityAccess unused) {}

    public static void setJavaIOCPrintWriterAccess(JavaIOPrintWriterAccess unused) {}

    public static void setJavaIOFilePermissionAccess(JavaIOFilePermissionAccess unused) {}

    /** There is no AWT. */
    public static JavaAWTAccess getJavaAWTAccess() { return null; }

    public static JavaAWTFontAccess getJavaAWTFontAccess() { return null; }

    // The classes that call these need files or serialization, so their initializers fail with a refusal.

    public static void setJavaIORandomAccessFileAccess(JavaIORandomAccessFileAccess unused) {
        throw Refusal.inInitializer("files");
    }

    public static JavaIOFileDescriptorAccess getJavaIOFileDescriptorAccess() {
        throw Refusal.inInitializer("files or the network");
    }

    public static void setJavaUtilZipFileAccess(JavaUtilZipFileAccess unused) { throw Refusal.inInitializer("files"); }

    public static void setJavaObjectInputStreamAccess(JavaObjectInputStreamAccess unused) {
        throw Refusal.inInitializer("serialization");
    }

    public static JavaLangReflectAccess getJavaLangReflectAccess() { throw Refusal.inInitializer("serialization"); }

    private static void initialize(String name) {
        try {
            Class.forName(name, true, null);
        } catch (ClassNotFoundException missing) {
            throw new NoClassDefFoundError(missing.getMessage());
        }
    }
}
