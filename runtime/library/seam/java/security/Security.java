package java.security;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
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
        setProperty("security.provider.4", "SunEC");
        setProperty("security.provider.5", "SunJSSE");
        setProperty("ssl.KeyManagerFactory.algorithm", "SunX509");
        setProperty("ssl.TrustManagerFactory.algorithm", "PKIX");
        setProperty("keystore.type.compat", "true");
        setProperty("securerandom.source", "file:/dev/random");
        setProperty("securerandom.strongAlgorithms", "NativePRNGBlocking:SUN,DRBG:SUN");
        setProperty("crypto.policy", "unlimited");
        setProperty("keystore.type", "pkcs12");
    }

    private Security() {}

    public static String getProperty(String key) { return PROPERTIES.get(key); }

    public static void setProperty(String key, String value) { PROPERTIES.put(key, value); }

    public static Provider[] getProviders() { return Providers.getFullProviderList().toArray(); }

    /** The filter is {@code type.algorithm}, or {@code type.algorithm attribute:value}. */
    public static Provider[] getProviders(String filter) {
        String[] parts = filter.split(":", 2);
        if (parts.length > 1 && parts[1].isEmpty()) throw new InvalidParameterException("Invalid filter");
        return getProviders(Map.of(parts[0], parts.length > 1 ? parts[1] : ""));
    }

    /** Null if no provider meets all the criteria. */
    public static Provider[] getProviders(Map<String, String> criteria) {
        List<Provider> found = new ArrayList<>(List.of(getProviders()));
        criteria.forEach((key, value) -> found.removeIf(provider -> !offers(provider, key, value)));
        return found.isEmpty() ? null : found.toArray(new Provider[0]);
    }

    /** A provider's {@code KeySize} must be at least the wanted one. Any other attribute must list each wanted value. */
    private static boolean offers(Provider provider, String key, String wanted) {
        String[] words = key.split(" +", 2);
        int dot = words[0].indexOf('.');
        if (dot <= 0 || dot == words[0].length() - 1 || wanted.isEmpty() != (words.length == 1)) {
            throw new InvalidParameterException("Invalid filter");
        }
        Provider.Service service = provider.getService(words[0].substring(0, dot), words[0].substring(dot + 1));
        if (service == null || words.length == 1) return service != null;
        String value = service.getAttribute(words[1].trim());
        if (value == null) return false;
        if (words[1].trim().equalsIgnoreCase("KeySize")) return Integer.parseInt(wanted) <= Integer.parseInt(value);
        List<String> items = List.of(value.toUpperCase(Locale.ROOT).split("\\|"));
        return items.containsAll(List.of(wanted.toUpperCase(Locale.ROOT).split("\\|")));
    }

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
