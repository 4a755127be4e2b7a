package jdk.internal.util;

import jdk.internal.core.Refusal;

/** The system properties that the JDK's classes read once. They choose the US locale and UTF-8, and name no folder. */
public final class StaticProperty {
    public static final String USER_REGION = "";
    public static final String USER_LANGUAGE = "en";
    public static final String USER_LANGUAGE_DISPLAY = USER_LANGUAGE;
    public static final String USER_LANGUAGE_FORMAT = USER_LANGUAGE;
    public static final String USER_COUNTRY = "US";
    public static final String USER_COUNTRY_DISPLAY = USER_COUNTRY;
    public static final String USER_COUNTRY_FORMAT = USER_COUNTRY;
    public static final String USER_SCRIPT = "";
    public static final String USER_SCRIPT_DISPLAY = USER_SCRIPT;
    public static final String USER_SCRIPT_FORMAT = USER_SCRIPT;
    public static final String USER_VARIANT = "";
    public static final String USER_VARIANT_DISPLAY = USER_VARIANT;
    public static final String USER_VARIANT_FORMAT = USER_VARIANT;
    public static final String USER_EXTENSIONS = "";
    public static final String USER_EXTENSIONS_DISPLAY = USER_EXTENSIONS;
    public static final String USER_EXTENSIONS_FORMAT = USER_EXTENSIONS;

    private StaticProperty() {}

    public static String fileEncoding() { return "UTF-8"; }

    public static String nativeEncoding() { return "UTF-8"; }

    public static String jnuEncoding() { return "UTF-8"; }

    public static String osName() { return "Linux"; }

    public static String javaLocaleUseOldISOCodes() { return ""; }

    public static String javaPropertiesDate() { return null; }

    /** A made-up folder, not one of the host. {@link java.io.FileInputStream} serves the two files that it holds. */
    public static String javaHome() { return "/jdk"; }

    public static String userDir() { return "/"; }

    public static String userHome() { throw Refusal.of("files"); }

    public static String javaIoTmpDir() { throw Refusal.of("files"); }
}
