package java.lang.reflect;

final class ProxyClassAndroidPatch {
    private static String defaultPackage() { return ""; }
}
