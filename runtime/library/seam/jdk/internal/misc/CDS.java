package jdk.internal.misc;

import jdk.internal.core.DefaultLocale;

/** What the JDK's classes ask about HotSpot's class archive. There is none. */
public final class CDS {
    private CDS() {}

    /** Some classes call this as they are initialized, which tells when locales come into use. */
    public static void initializeFromArchive(Class<?> type) {
        if (type.getName().equals("sun.util.locale.BaseLocale")) DefaultLocale.noteLoaded();
    }

    public static void keepAlive(Object object) {}

    public static boolean isSingleThreadVM() { return false; }

    public static boolean isDumpingArchive() { return false; }

    public static boolean isDumpingStaticArchive() { return false; }

    public static boolean isSharingEnabled() { return false; }

    public static boolean isUsingArchive() { return false; }

    /** Seeds the iteration order of {@code Set.of} and {@code Map.of}. It is fixed, so that runs can be compared. */
    public static long getRandomSeedForDumping() { return 0x5eed_5eed_5eedL; }
}
