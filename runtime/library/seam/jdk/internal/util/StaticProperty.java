package jdk.internal.util;

import jdk.internal.core.Host;

/** The system properties that the JDK's classes rely on. Unlike the JDK's own class, it needs no {@code Properties}. */
public final class StaticProperty {
    public static final String USER_REGION = "";
    public static final String USER_LANGUAGE = System.getProperty("user.language", "");
    public static final String USER_LANGUAGE_DISPLAY = System.getProperty("user.language.display", USER_LANGUAGE);
    public static final String USER_LANGUAGE_FORMAT = System.getProperty("user.language.format", USER_LANGUAGE);
    public static final String USER_COUNTRY = System.getProperty("user.country", "");
    public static final String USER_COUNTRY_DISPLAY = System.getProperty("user.country.display", USER_COUNTRY);
    public static final String USER_COUNTRY_FORMAT = System.getProperty("user.country.format", USER_COUNTRY);
    public static final String USER_SCRIPT = System.getProperty("user.script", "");
    public static final String USER_SCRIPT_DISPLAY = System.getProperty("user.script.display", USER_SCRIPT);
    public static final String USER_SCRIPT_FORMAT = System.getProperty("user.script.format", USER_SCRIPT);
    public static final String USER_VARIANT = System.getProperty("user.variant", "");
    public static final String USER_VARIANT_DISPLAY = System.getProperty("user.variant.display", USER_VARIANT);
    public static final String USER_VARIANT_FORMAT = System.getProperty("user.variant.format", USER_VARIANT);
    public static final String USER_EXTENSIONS = System.getProperty("user.extensions", "");
    public static final String USER_EXTENSIONS_DISPLAY = System.getProperty("user.extensions.display", USER_EXTENSIONS);
    public static final String USER_EXTENSIONS_FORMAT = System.getProperty("user.extensions.format", USER_EXTENSIONS);

    private StaticProperty() {}

    /** What the VM has set, even if the program has changed the property since. */
    private static String initial(String key) {
        String[] pairs = Host.properties();
        for (int i = pairs.length - 2; i >= 0; i -= 2) {
            if (pairs[i].equals(key)) return pairs[i + 1];
        }
        return System.getProperty(key);
    }

    public static String fileEncoding() { return "UTF-8"; }
    public static String nativeEncoding() { return "UTF-8"; }
    public static String jnuEncoding() { return "UTF-8"; }
    public static String osName() { return "Linux"; }
    public static String javaLocaleUseOldISOCodes() { return System.getProperty("java.locale.useOldISOCodes", ""); }
    public static String osArch() { return initial("os.arch"); }
    public static String osVersion() { return initial("os.version"); }
    public static String javaPropertiesDate() { return initial("java.properties.date"); }
    public static String javaHome() { return initial("java.home"); }
    public static String javaIoTmpDir() { return initial("java.io.tmpdir"); }
    public static String userDir() { return initial("user.dir"); }
    public static String userHome() { return initial("user.home"); }
    public static String userName() { return initial("user.name"); }
    public static String jdkSerialFilter() { return initial("jdk.serialFilter"); }
    public static String jdkSerialFilterFactory() { return initial("jdk.serialFilterFactory"); }
}
