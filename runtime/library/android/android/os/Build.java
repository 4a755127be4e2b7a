package android.os;

import jdk.internal.core.android.app.Device;

/** The device that apps are told they run on. {@link Device} states the values. */
public class Build {
    public static final String UNKNOWN = "unknown";
    public static final String ID = Device.property("ro.build.id");
    public static final String DISPLAY = Device.property("ro.build.display.id");
    public static final String TYPE = Device.property("ro.build.type");
    public static final String TAGS = Device.property("ro.build.tags");
    public static final String FINGERPRINT = Device.property("ro.build.fingerprint");
    public static final String MANUFACTURER = Device.property("ro.product.manufacturer");
    public static final String BRAND = Device.property("ro.product.brand");
    public static final String MODEL = Device.property("ro.product.model");
    public static final String PRODUCT = Device.property("ro.product.name");
    public static final String DEVICE = Device.property("ro.product.device");
    public static final String BOARD = Device.property("ro.product.board");
    public static final String HARDWARE = Device.property("ro.hardware");
    public static final String[] SUPPORTED_ABIS = Device.property("ro.product.cpu.abilist").split(",");
    public static final String CPU_ABI = SUPPORTED_ABIS[0];
    public static final String CPU_ABI2 = "";
    /** Android hides the serial number from apps. */
    public static final String SERIAL = System.getProperty("ro.serialno", UNKNOWN);

    public static class VERSION {
        public static final int SDK_INT = Device.sdk();
        public static final int PREVIEW_SDK_INT = 0;
        public static final String SDK = Device.property("ro.build.version.sdk");
        public static final String RELEASE = Device.property("ro.build.version.release");
        public static final String CODENAME = Device.property("ro.build.version.codename");
        public static final String INCREMENTAL = Device.property("ro.build.version.incremental");
        public static final String SECURITY_PATCH = Device.property("ro.build.version.security_patch");
    }
}
