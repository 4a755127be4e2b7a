package jdk.internal.loader;

import java.io.InputStream;
import java.net.URL;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.core.Modules;
import jdk.internal.core.reflect.Namespace;

/** What the JDK's classes ask of the loader of the library. */
public final class BootLoader {
    private static final ConcurrentHashMap<?, ?> VALUES = new ConcurrentHashMap<>();

    private BootLoader() {}

    public static ConcurrentHashMap<?, ?> getClassLoaderValueMap() { return VALUES; }

    /** There is nothing to load. A native method that the VM does not have is a gap when it is called. */
    public static void loadLibrary(String name) {}

    public static Class<?> loadClassOrNull(String name) { return Namespace.LIBRARY.named(name); }
    public static Class<?> loadClass(Module module, String name) { return Class.forName(module, name); }
    public static Module getUnnamedModule() { return ClassLoader.getPlatformClassLoader().getUnnamedModule(); }
    public static boolean hasClassPath() { return false; }

    public static InputStream findResourceAsStream(String module, String name) { return Modules.open(module, name); }
    public static URL findResource(String module, String name) { return Modules.locate(module, name); }
    public static URL findResource(String name) { return Modules.locate(Modules.of(name), name); }
}
