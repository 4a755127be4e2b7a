package jdk.internal.core;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URL;

/** The JDK's modules, and their files. With no JDK there are none. */
public final class Modules {
    private Modules() {}

    public static native String[] names();

    /** The packages that a module exports to everyone. */
    public static native String[] exports(String module);

    /** The module and the class of each provider of a service. */
    public static native String[] providers(String service);

    /** Null if the module has no such file. */
    public static native byte[] read(String module, String path);

    private static native String holding(String path);

    /** The module that has the package of a path, else {@code java.base}. */
    public static String of(String path) {
        String module = holding(path);
        return module != null ? module : "java.base";
    }

    public static InputStream open(String module, String path) {
        byte[] bytes = read(module, path);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    public static URL locate(String module, String path) {
        return read(module, path) == null ? null : Resources.url("jrt:/" + module + "/" + Resources.encode(path));
    }
}
