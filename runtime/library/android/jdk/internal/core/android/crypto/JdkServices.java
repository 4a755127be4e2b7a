package jdk.internal.core.android.crypto;

import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import javax.crypto.Cipher;
import jdk.internal.core.Refusal;
import jdk.internal.core.reflect.Access;
import sun.security.jca.ProviderList;

/** The JDK's providers. They do the work behind Android's, and only the library's own code sees them. */
public final class JdkServices {
    private static final String[] API = {"java.security.", "javax.crypto.", "javax.net.ssl.", "sun.security.jca."};

    public static ProviderList providers;

    private JdkServices() {}

    /** Whether the code that has called the cryptographic API is the library's. */
    public static boolean areWanted() {
        for (int skip = 1; ; skip++) {
            Class<?> caller = Access.caller(skip);
            if (!Access.isLibrary(caller)) return false;
            if (!isApi(caller.getName())) return true;
        }
    }

    private static boolean isApi(String name) {
        for (String prefix : API) {
            if (name.startsWith(prefix)) return true;
        }
        return false;
    }

    /** Notes that Android has something that is lacking here. */
    static NoSuchAlgorithmException gap(String what) { return new NoSuchAlgorithmException(Refusal.message(what)); }

    static Cipher cipher(String transformation) {
        try {
            return Cipher.getInstance(transformation);
        } catch (GeneralSecurityException lacking) {
            throw Refusal.of("the cipher " + transformation);
        }
    }
}
