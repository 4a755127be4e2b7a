package android.os;

import jdk.internal.core.Refusal;
import jdk.internal.core.android.app.Device;

/** The device's properties. Reading one that is neither stated nor given is a gap, and gives the default. */
public class SystemProperties {
    private SystemProperties() {}

    public static String get(String name) { return get(name, ""); }

    public static String get(String name, String otherwise) {
        String value = Device.property(name);
        if (value == null) Refusal.note("a device's " + name + "; give it with -D" + name + "=VALUE");
        return value != null && !value.isEmpty() ? value : otherwise != null ? otherwise : "";
    }

    public static int getInt(String name, int otherwise) {
        long value = getLong(name, otherwise);
        return value == (int) value ? (int) value : otherwise;
    }

    public static long getLong(String name, long otherwise) {
        try {
            return Long.decode(get(name));
        } catch (NumberFormatException noNumber) {
            return otherwise;
        }
    }

    public static boolean getBoolean(String name, boolean otherwise) {
        return switch (get(name)) {
            case "1", "y", "yes", "on", "true" -> true;
            case "0", "n", "no", "off", "false" -> false;
            default -> otherwise;
        };
    }
}
