package javax.crypto;

/** Every caller may use every algorithm, with keys of any length. */
final class JceSecurityManager {
    static final JceSecurityManager INSTANCE = new JceSecurityManager();

    private JceSecurityManager() {}

    CryptoPermission getCryptoPermission(String algorithm) { return CryptoAllPermission.INSTANCE; }
}
