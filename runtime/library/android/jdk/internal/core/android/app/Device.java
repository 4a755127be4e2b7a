package jdk.internal.core.android.app;

import jdk.internal.core.Refusal;

/** The system properties of the device that dexlift says it is. A {@code -D} option of the same name changes one. */
public final class Device {
    private Device() {}

    public static int sdk() { return Integer.parseInt(property("ro.build.version.sdk")); }

    /** Null if it is neither given nor stated. */
    public static String property(String name) {
        String given = System.getProperty(name);
        return given != null ? given : switch (name) {
            case "ro.build.version.sdk" -> "34";
            case "ro.build.version.release" -> "14";
            case "ro.build.version.codename" -> "REL";
            case "ro.build.version.incremental" -> "10808477";
            case "ro.build.version.security_patch" -> "2023-10-05";
            case "ro.build.id", "ro.build.display.id" -> "UD1A.230803.041";
            case "ro.build.type" -> "user";
            case "ro.build.tags" -> "release-keys";
            case "ro.product.manufacturer" -> "Google";
            case "ro.product.brand" -> "google";
            case "ro.product.model" -> "Pixel 8";
            case "ro.product.name", "ro.product.device", "ro.product.board", "ro.hardware" -> "shiba";
            case "ro.product.cpu.abilist" -> "arm64-v8a";
            case "ro.debuggable" -> "0";
            case "ro.secure" -> "1";
            case "ro.build.fingerprint" -> fingerprint();
            // A developer sets these, so a device as it is sold has none.
            default -> name.startsWith("debug.") || name.startsWith("persist.debug.") ? "" : null;
        };
    }

    /** The same, but a property that only a device knows is a gap. */
    public static String require(String name) {
        String value = property(name);
        if (value == null) throw Refusal.of("a device's " + name + "; give it with -D" + name + "=VALUE");
        return value;
    }

    private static String fingerprint() {
        return property("ro.product.brand") + "/" + property("ro.product.name") + "/" + property("ro.product.device")
                + ":" + property("ro.build.version.release") + "/" + property("ro.build.id")
                + "/" + property("ro.build.version.incremental")
                + ":" + property("ro.build.type") + "/" + property("ro.build.tags");
    }
}
