package jdk.internal.misc;

import jdk.internal.core.Refusal;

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

    public static int initLevel() { return SYSTEM_BOOTED; }

    public static boolean isDirectMemoryPageAligned() { throw Refusal.of("direct buffers"); }

    public static long maxDirectMemory() { throw Refusal.inInitializer("direct buffers"); }

    public static String getSavedProperty(String key) { return null; }

    public static boolean isSystemDomainLoader(ClassLoader loader) { return loader == null; }

    /** The nanoseconds from a second of the epoch until now, or -1 if they could overflow. */
    public static long getNanoTimeAdjustment(long epochSecond) {
        long now = epochNanos();
        long seconds = now / 1_000_000_000 - epochSecond;
        return Math.abs(seconds) >= 1L << 32 ? -1 : seconds * 1_000_000_000 + now % 1_000_000_000;
    }

    private static native long epochNanos();
}
