package sun.security.jca;

import jdk.internal.core.android.crypto.AndroidProviders;
import jdk.internal.core.android.crypto.JdkServices;

final class ProviderListAndroidPatch {
    private static native ProviderList fromSecurityProperties$();

    static ProviderList fromSecurityProperties() {
        JdkServices.providers = fromSecurityProperties$();
        return ProviderList.newList(AndroidProviders.all());
    }
}
