package java.lang;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.core.Refusal;
import jdk.internal.core.Resources;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Classes;

/** Finds classes and resources. The program has one set of classes: a loader can pass requests on, but define none. */
public abstract class ClassLoader {
    private static final ClassLoader PLATFORM = new Builtin("platform", null);
    private static final ClassLoader SYSTEM = new Builtin("app", PLATFORM);

    private final String name;
    private final ClassLoader parent;
    private boolean assertsByDefault;
    /** By the name of a class, or of a package with a dot after it. Null until one is set. */
    private Map<String, Boolean> asserts;
    /** What the JDK's classes keep for as long as this loader lives. Null until they ask. */
    ConcurrentHashMap<?, ?> values;

    protected ClassLoader() { this(SYSTEM); }

    protected ClassLoader(ClassLoader parent) { this(null, parent); }

    protected ClassLoader(String name, ClassLoader parent) {
        this.name = name;
        this.parent = parent;
    }

    public static ClassLoader getSystemClassLoader() { return SYSTEM; }

    public static ClassLoader getPlatformClassLoader() { return PLATFORM; }

    public String getName() { return name; }

    public final ClassLoader getParent() { return parent; }

    public final Module getUnnamedModule() { return Module.PROGRAM; }

    public Class<?> loadClass(String name) throws ClassNotFoundException { return loadClass(name, false); }

    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        try {
            return (parent != null ? parent : PLATFORM).loadClass(name);
        } catch (ClassNotFoundException notAbove) {
            return findClass(name);
        }
    }

    protected Class<?> findClass(String name) throws ClassNotFoundException { throw new ClassNotFoundException(name); }

    protected final Class<?> findSystemClass(String name) throws ClassNotFoundException { return SYSTEM.loadClass(name); }

    protected final Class<?> findLoadedClass(String name) { return null; }

    protected final void resolveClass(Class<?> type) { Objects.requireNonNull(type); }

    protected Object getClassLoadingLock(String name) { return this; }

    protected static boolean registerAsParallelCapable() { return false; }

    protected final Class<?> defineClass(byte[] bytes, int offset, int length) { throw refusal(); }

    protected final Class<?> defineClass(String name, byte[] bytes, int offset, int length) { throw refusal(); }

    protected final Class<?> defineClass(String name, byte[] bytes, int offset, int length, ProtectionDomain domain) {
        throw refusal();
    }

    protected final Class<?> defineClass(String name, ByteBuffer bytes, ProtectionDomain domain) { throw refusal(); }

    private static RuntimeException refusal() { return Refusal.of("class loaders that define classes"); }

    public URL getResource(String name) {
        URL above = (parent != null ? parent : PLATFORM).getResource(name);
        return above != null ? above : findResource(name);
    }

    protected URL findResource(String name) { return null; }

    protected Enumeration<URL> findResources(String name) throws IOException { return Collections.emptyEnumeration(); }

    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> found = Collections.list((parent != null ? parent : PLATFORM).getResources(name));
        found.addAll(Collections.list(findResources(name)));
        return Collections.enumeration(found);
    }

    public InputStream getResourceAsStream(String name) {
        URL location = getResource(name);
        try {
            return location == null ? null : location.openStream();
        } catch (IOException unreadable) {
            return null;
        }
    }

    public static URL getSystemResource(String name) { return SYSTEM.getResource(name); }

    public static Enumeration<URL> getSystemResources(String name) throws IOException { return SYSTEM.getResources(name); }

    public static InputStream getSystemResourceAsStream(String name) { return SYSTEM.getResourceAsStream(name); }

    public synchronized void setDefaultAssertionStatus(boolean enabled) { assertsByDefault = enabled; }

    public void setPackageAssertionStatus(String name, boolean enabled) {
        setClassAssertionStatus(name == null ? "" : name + ".", enabled);
    }

    public synchronized void setClassAssertionStatus(String name, boolean enabled) {
        if (asserts == null) asserts = new HashMap<>();
        asserts.put(name, enabled);
    }

    public synchronized void clearAssertionStatus() {
        assertsByDefault = false;
        asserts = null;
    }

    static boolean assertsIn(String className) {
        synchronized (SYSTEM) {
            Map<String, Boolean> asserts = SYSTEM.asserts;
            if (asserts == null) return SYSTEM.assertsByDefault;
            Boolean found = asserts.get(className);
            int dot = className.lastIndexOf('.');
            do {
                if (found == null) found = asserts.get(className.substring(0, dot + 1));
                dot = className.lastIndexOf('.', dot - 1);
            } while (dot >= 0);
            return found != null ? found : SYSTEM.assertsByDefault;
        }
    }

    /** The loader of the library, or that of the program, which sees the library too. */
    private static final class Builtin extends ClassLoader {
        Builtin(String name, ClassLoader parent) { super(name, parent); }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> found = name.startsWith("[") ? null : Classes.named(name);
            if (found == null || this == PLATFORM && !Access.isLibrary(found)) throw new ClassNotFoundException(name);
            return found;
        }

        @Override
        public URL getResource(String name) { return Resources.locate(Objects.requireNonNull(name), this == PLATFORM); }

        @Override
        public InputStream getResourceAsStream(String name) {
            return Resources.open(Objects.requireNonNull(name), this == PLATFORM);
        }

        @Override
        public Enumeration<URL> getResources(String name) {
            return Collections.enumeration(Resources.locateAll(Objects.requireNonNull(name), this == PLATFORM));
        }
    }
}
