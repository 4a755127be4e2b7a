package java.lang;

import jdk.internal.core.Refusal;

final class SystemPropertiesAndroidPatch {
    private static native String get$(String key);

    private static String[] ofPlatform() {
        String vendor = "The Android Project", site = "http://www.android.com/";
        return new String[] {
            "java.version", "0",
            "java.class.version", "50.0",
            "java.compiler", "",
            "java.ext.dirs", "",
            "java.net.preferIPv6Addresses", "false",
            "java.runtime.name", "Android Runtime",
            "java.runtime.version", "0.9",
            "java.specification.name", "Dalvik Core Library",
            "java.specification.vendor", vendor,
            "java.specification.version", "0.9",
            "java.vendor", vendor,
            "java.vendor.url", site,
            "java.vm.name", "Dalvik",
            "java.vm.version", "2.1.0",
            "java.vm.vendor", vendor,
            "java.vm.vendor.url", site,
            "java.vm.specification.name", "Dalvik Virtual Machine Specification",
            "java.vm.specification.vendor", vendor,
            "java.vm.specification.version", "0.9",
            "user.home", "",
        };
    }

    static String get(String key) {
        String value = get$(key);
        boolean isDevices = key.equals("http.agent") || key.equals("java.boot.class.path")
                || key.startsWith("android.");
        if (value == null && isDevices) Refusal.note("the device's system property " + key);
        return value;
    }
}
