package android.content.pm;

import android.util.AndroidException;
import jdk.internal.core.Refusal;
import jdk.internal.core.android.app.Apk;
import jdk.internal.core.android.app.Device;

/** Knows the app itself. Which other packages are installed is for a device to say. */
public abstract class PackageManager {
    public static final int GET_SIGNATURES = 0x40;
    public static final int GET_META_DATA = 0x80;
    public static final int GET_PERMISSIONS = 0x1000;
    public static final int GET_SIGNING_CERTIFICATES = 0x8000000;

    public static class NameNotFoundException extends AndroidException {
        public NameNotFoundException() {}
        public NameNotFoundException(String name) { super(name); }
    }

    public static final class PackageInfoFlags {
        private final long value;

        private PackageInfoFlags(long value) { this.value = value; }
        public static PackageInfoFlags of(long value) { return new PackageInfoFlags(value); }
        public long getValue() { return value; }
    }

    public static final class ApplicationInfoFlags {
        private final long value;

        private ApplicationInfoFlags(long value) { this.value = value; }
        public static ApplicationInfoFlags of(long value) { return new ApplicationInfoFlags(value); }
        public long getValue() { return value; }
    }

    public PackageInfo getPackageInfo(String name, int flags) throws NameNotFoundException {
        requireOwn(name);
        return new PackageInfo(flags);
    }

    public PackageInfo getPackageInfo(String name, PackageInfoFlags flags) throws NameNotFoundException {
        return getPackageInfo(name, (int) flags.getValue());
    }

    public ApplicationInfo getApplicationInfo(String name, int flags) throws NameNotFoundException {
        requireOwn(name);
        return new ApplicationInfo(flags);
    }

    public ApplicationInfo getApplicationInfo(String name, ApplicationInfoFlags flags) throws NameNotFoundException {
        return getApplicationInfo(name, (int) flags.getValue());
    }

    public CharSequence getApplicationLabel(ApplicationInfo info) { return info.loadLabel(this); }
    public String getInstallerPackageName(String name) { return Device.require("app.installer"); }

    private static void requireOwn(String name) throws NameNotFoundException {
        if (Apk.packageName().equals(name)) return;
        Refusal.note("looking for another package, " + name);
        throw new NameNotFoundException(name);
    }
}
