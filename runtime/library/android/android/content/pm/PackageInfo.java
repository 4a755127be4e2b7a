package android.content.pm;

import static jdk.internal.core.android.app.ManifestElement.*;

import java.util.LinkedHashSet;
import java.util.Set;
import jdk.internal.core.android.app.Apk;
import jdk.internal.core.android.app.ManifestElement;

/** What the manifest and the signature say of a package. */
public class PackageInfo {
    public String packageName;
    public String versionName;
    public int versionCode;
    public int versionCodeMajor;
    public ApplicationInfo applicationInfo;
    public String[] requestedPermissions;
    public Signature[] signatures;
    public SigningInfo signingInfo;

    public PackageInfo() {}

    PackageInfo(int wanted) {
        ManifestElement manifest = Apk.manifest();
        packageName = Apk.packageName();
        versionName = manifest.text(VERSION_NAME);
        versionCode = manifest.integer(VERSION_CODE, 0);
        versionCodeMajor = manifest.integer(VERSION_CODE_MAJOR, 0);
        applicationInfo = new ApplicationInfo(wanted);
        if ((wanted & PackageManager.GET_SIGNATURES) != 0) signatures = new SigningInfo().original();
        if ((wanted & PackageManager.GET_SIGNING_CERTIFICATES) != 0) signingInfo = new SigningInfo();
        if ((wanted & PackageManager.GET_PERMISSIONS) != 0) {
            Set<String> names = new LinkedHashSet<>();
            for (ManifestElement permission : manifest.children("uses-permission")) names.add(permission.text(NAME));
            requestedPermissions = names.isEmpty() ? null : names.toArray(new String[0]);
        }
    }

    public long getLongVersionCode() { return (long) versionCodeMajor << 32 | Integer.toUnsignedLong(versionCode); }
}
