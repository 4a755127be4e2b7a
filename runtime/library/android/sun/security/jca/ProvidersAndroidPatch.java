package sun.security.jca;

import jdk.internal.core.android.crypto.JdkServices;

final class ProvidersAndroidPatch {
    private static native ProviderList getProviderList$();

    public static ProviderList getProviderList() {
        return JdkServices.areWanted() ? JdkServices.providers : getProviderList$();
    }
}
