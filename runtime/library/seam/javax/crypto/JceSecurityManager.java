package javax.crypto;

import java.security.Provider;

/** Every caller may use every algorithm, with keys of any length. */
final class JceSecurityManager {
    static final JceSecurityManager INSTANCE = new JceSecurityManager();
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private JceSecurityManager() {}

    /** As JDK 17 asks it. */
    boolean isCallerTrusted(Provider provider) { return true; }

    boolean isCallerTrusted(Class<?> caller, Provider provider) { return true; }

    CryptoPermission getCryptoPermission(String algorithm) { return CryptoAllPermission.INSTANCE; }
}
