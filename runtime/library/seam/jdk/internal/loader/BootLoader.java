package jdk.internal.loader;

import java.io.InputStream;
import java.net.URL;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.core.Refusal;
import jdk.internal.core.Resources;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Classes;

/** What the JDK's classes ask of the loader of the library. */
public final class BootLoader {
    private static ConcurrentHashMap<?, ?> values;

    private BootLoader() {}

    public static synchronized ConcurrentHashMap<?, ?> getClassLoaderValueMap() {
        if (values == null) values = new ConcurrentHashMap<>();
        return values;
    }

    /** The JDK's native libraries give access to the host, except for compression, which the VM has built in. */
    public static void loadLibrary(String name) {
        if (name.equals("zip")) return;
        String what = name.equals("net") ? "the network" : name.equals("nio") ? "files" : "the JDK's library " + name;
        throw Refusal.inInitializer(what);
    }

    public static Class<?> loadClassOrNull(String name) {
        Class<?> found = Classes.named(name);
        return Access.isLibrary(found) ? found : null;
    }

    public static Module getUnnamedModule() { return ClassLoader.getSystemClassLoader().getUnnamedModule(); }

    public static InputStream findResourceAsStream(String module, String name) { return Resources.open(name, true); }

    public static URL findResource(String module, String name) { return Resources.locate(name, true); }

    public static URL findResource(String name) { return Resources.locate(name, true); }
}
