package jdk.internal.misc;

import jdk.internal.core.reflect.Access;

/** What the JDK's classes ask about the VM. It has always finished booting, and has no launcher options. */
public final class VM {
    /** The release that the core library follows. */
    private static final int CORE_VERSION = 25;
    private static final int SYSTEM_BOOTED = 4;

    private VM() {}

    /** The feature release of the JDK in use, or of the core library if there is none. */
    public static int javaVersion() {
        int version = jdkVersion();
        return version != 0 ? version : CORE_VERSION;
    }

    private static native int jdkVersion();

    public static boolean isBooted() { return true; }

    public static boolean isModuleSystemInited() { return true; }

    public static boolean isJavaLangInvokeInited() { return true; }

    public static void setJavaLangInvokeInited() {}

    public static int initLevel() { return SYSTEM_BOOTED; }

    public static boolean isDirectMemoryPageAligned() { return false; }

    public static long maxDirectMemory() { return Runtime.getRuntime().maxMemory(); }
    public static boolean isSetUID() { return false; }
    public static String[] getRuntimeArguments() { return new String[0]; }
    public static int getFinalRefCount() { return 0; }

    public static ClassLoader latestUserDefinedLoader() {
        Class<?> nearest = Access.nearestOfProgram();
        return nearest != null ? nearest.getClassLoader() : ClassLoader.getSystemClassLoader();
    }

    /** Whether the JDK in use can read a class file. */
    public static boolean isSupportedModuleDescriptorVersion(int major, int minor) { return major <= javaVersion() + 44; }

    public static String getSavedProperty(String key) { return key.equals("os.name") ? "Linux" : null; }

    public static boolean isSystemDomainLoader(ClassLoader loader) { return loader == null || loader == ClassLoader.getPlatformClassLoader(); }

    /** The nanoseconds from a second of the epoch until now, or -1 if they could overflow. */
    public static long getNanoTimeAdjustment(long epochSecond) {
        long now = epochNanos();
        long seconds = now / 1_000_000_000 - epochSecond;
        return Math.abs(seconds) >= 1L << 32 ? -1 : seconds * 1_000_000_000 + now % 1_000_000_000;
    }

    private static native long epochNanos();
}
