package android.content.pm;

import static jdk.internal.core.android.app.ManifestElement.*;

import jdk.internal.core.android.app.Apk;
import jdk.internal.core.android.app.ManifestElement;

/** The manifest's {@code application} element, and where the app's files are. */
public class ApplicationInfo extends PackageItemInfo {
    public static final int FLAG_DEBUGGABLE = 1 << 1;
    public static final int FLAG_HAS_CODE = 1 << 2;
    public static final int FLAG_ALLOW_BACKUP = 1 << 15;
    public static final int FLAG_INSTALLED = 1 << 23;

    public String className;
    public String processName;
    public String sourceDir;
    public String publicSourceDir;
    public String dataDir;
    public int minSdkVersion;
    public int targetSdkVersion;
    /** Only the flags that are named above. */
    public int flags;
    public boolean enabled = true;

    public ApplicationInfo() {}

    ApplicationInfo(int wanted) {
        super(Apk.manifest().child("application"), wanted);
        ManifestElement application = Apk.manifest().child("application"), sdk = Apk.manifest().child("uses-sdk");
        className = name;
        processName = packageName;
        sourceDir = publicSourceDir = Apk.path();
        dataDir = Apk.dataFolder();
        minSdkVersion = sdk.integer(MIN_SDK, 1);
        targetSdkVersion = sdk.integer(TARGET_SDK, minSdkVersion);
        flags = FLAG_HAS_CODE | FLAG_INSTALLED | (application.integer(DEBUGGABLE, 0) != 0 ? FLAG_DEBUGGABLE : 0)
                | (application.integer(ALLOW_BACKUP, 1) != 0 ? FLAG_ALLOW_BACKUP : 0);
    }

    public static ApplicationInfo app$(int wanted) { return new ApplicationInfo(wanted); }
}
