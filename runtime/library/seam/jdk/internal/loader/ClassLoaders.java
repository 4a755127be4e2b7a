package jdk.internal.loader;

/** The built-in loaders, as the JDK's classes ask for them. */
public final class ClassLoaders {
    private ClassLoaders() {}

    public static ClassLoader platformClassLoader() { return ClassLoader.getPlatformClassLoader(); }
    public static ClassLoader appClassLoader() { return ClassLoader.getSystemClassLoader(); }
}
