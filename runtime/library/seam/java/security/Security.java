package java.security;

import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import sun.security.jca.GetInstance;
import sun.security.jca.ProviderList;
import sun.security.jca.Providers;

/** The providers of cryptography. Their list is fixed here, where a JDK reads it from a file. */
public final class Security {
    private static final Map<String, String> PROPERTIES = new ConcurrentHashMap<>();

    static {
        setProperty("security.provider.1", "SUN");
        setProperty("security.provider.2", "SunRsaSign");
        setProperty("security.provider.3", "SunJCE");
        setProperty("securerandom.source", "file:/dev/random");
        setProperty("securerandom.strongAlgorithms", "NativePRNGBlocking:SUN,DRBG:SUN");
        setProperty("crypto.policy", "unlimited");
        setProperty("keystore.type", "pkcs12");
    }

    private Security() {}

    public static String getProperty(String key) { return PROPERTIES.get(key); }

    public static void setProperty(String key, String value) { PROPERTIES.put(key, value); }

    public static Provider[] getProviders() { return Providers.getFullProviderList().toArray(); }

    public static Provider getProvider(String name) { return Providers.getProviderList().getProvider(name); }

    public static int addProvider(Provider provider) { return insertProviderAt(provider, 0); }

    public static synchronized int insertProviderAt(Provider provider, int position) {
        ProviderList before = Providers.getFullProviderList();
        if (before.getProvider(provider.getName()) != null) return -1;
        Providers.setProviderList(ProviderList.insertAt(before, provider, position - 1));
        return Providers.getProviderList().getIndex(provider.getName()) + 1;
    }

    public static synchronized void removeProvider(String name) {
        Providers.setProviderList(ProviderList.remove(Providers.getFullProviderList(), name));
    }

    public static Set<String> getAlgorithms(String type) {
        Set<String> names = new HashSet<>();
        for (Provider provider : getProviders()) {
            for (Provider.Service service : provider.getServices()) {
                if (service.getType().equalsIgnoreCase(type)) names.add(service.getAlgorithm().toUpperCase(Locale.ROOT));
            }
        }
        return Collections.unmodifiableSet(names);
    }

    static Object[] getImpl(String algorithm, String type, String provider)
            throws NoSuchAlgorithmException, NoSuchProviderException {
        if (provider == null) return GetInstance.getInstance(type, null, algorithm).toArray();
        return GetInstance.getInstance(type, null, algorithm, provider).toArray();
    }

    static Object[] getImpl(String algorithm, String type, Provider provider) throws NoSuchAlgorithmException {
        return GetInstance.getInstance(type, null, algorithm, provider).toArray();
    }
}
