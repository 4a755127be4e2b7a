package java.lang;

final class ClassLoaderAndroidPatch {
    private static ClassLoader newPlatformLoader() { return new BootClassLoader(); }
}
