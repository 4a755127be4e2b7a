package java.lang;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jdk.internal.core.Modules;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Namespace;

/** Finds and defines classes, and finds resources. */
public abstract class ClassLoader {
    private static final ClassLoader PLATFORM = newPlatformLoader();
    private static final ClassLoader SYSTEM = new BuiltInLoader("app", PLATFORM, Namespace.PROGRAM);

    private final String name;
    private final ClassLoader parent;
    private final Namespace namespace;
    private final Module unnamedModule = new Module(null, this);
    /** A lock for each name, if the loader is parallel capable. */
    private final Map<String, Object> locks;
    final Packages packages = new Packages(this);
    final Assertions assertions = new Assertions();
    /** What the JDK's classes keep for as long as this loader lives. Null until they ask. */
    ConcurrentHashMap<?, ?> values;

    protected ClassLoader() { this(SYSTEM); }
    protected ClassLoader(ClassLoader parent) { this(null, parent); }
    protected ClassLoader(String name, ClassLoader parent) { this(name, parent, null); }

    ClassLoader(String name, ClassLoader parent, Namespace builtIn) {
        if (name != null && name.isEmpty()) throw new IllegalArgumentException("name must be non-empty or null");
        this.name = name;
        this.parent = parent;
        namespace = builtIn != null ? builtIn : new Namespace(this);
        locks = getClass().loadsInParallel ? new ConcurrentHashMap<>() : null;
    }

    private static ClassLoader newPlatformLoader() { return new BuiltInLoader("platform", null, Namespace.LIBRARY); }

    public static ClassLoader getSystemClassLoader() { return SYSTEM; }
    public static ClassLoader getPlatformClassLoader() { return PLATFORM; }
    static ClassLoader orPlatform(ClassLoader loader) { return loader != null ? loader : PLATFORM; }
    static ClassLoader orSystem(ClassLoader loader) { return loader != null ? loader : SYSTEM; }

    public String getName() { return name; }
    public final ClassLoader getParent() { return parent; }
    public final Module getUnnamedModule() { return unnamedModule; }
    public final Namespace namespace$() { return namespace; }

    // Loading

    /** The VM calls this for a name in the code of this loader's classes. Null if there is no such class. */
    private Class<?> loadForVm$(String name) {
        try {
            return loadClass(name);
        } catch (ClassNotFoundException missing) {
            return null;
        }
    }

    public Class<?> loadClass(String name) throws ClassNotFoundException { return loadClass(name, false); }

    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> found = findLoadedClass(name);
            try {
                if (found == null) found = orPlatform(parent).loadClass(name, false);
            } catch (ClassNotFoundException notAbove) {
                // It is this loader's to find.
            }
            return found != null ? found : findClass(name);
        }
    }

    protected Class<?> findClass(String name) throws ClassNotFoundException { throw new ClassNotFoundException(name); }

    protected Class<?> findClass(String module, String name) {
        try {
            return module == null ? findClass(name) : null;
        } catch (ClassNotFoundException missing) {
            return null;
        }
    }

    protected final Class<?> findSystemClass(String name) throws ClassNotFoundException { return SYSTEM.loadClass(name); }

    protected final Class<?> findLoadedClass(String name) {
        return name == null || name.startsWith("[") ? null : namespace.loaded(name);
    }

    protected final void resolveClass(Class<?> type) { Objects.requireNonNull(type); }
    protected String findLibrary(String name) { return null; }

    protected Object getClassLoadingLock(String name) {
        if (locks == null) return this;
        Object fresh = new Object(), known = locks.putIfAbsent(name, fresh);
        return known != null ? known : fresh;
    }

    protected static boolean registerAsParallelCapable() {
        Class<?> caller = Access.caller(1);
        if (caller == null || !ClassLoader.class.isAssignableFrom(caller)) {
            throw new IllegalCallerException(caller + " not a subclass of ClassLoader");
        }
        Class<?> above = caller.getSuperclass();
        return caller.loadsInParallel = above == ClassLoader.class || above.loadsInParallel;
    }

    public final boolean isRegisteredAsParallelCapable() { return locks != null || this instanceof BuiltInLoader; }

    // Defining

    protected final Class<?> defineClass(byte[] bytes, int offset, int length) {
        return defineClass(null, bytes, offset, length, null);
    }

    protected final Class<?> defineClass(String name, byte[] bytes, int offset, int length) {
        return defineClass(name, bytes, offset, length, null);
    }

    protected final Class<?> defineClass(String name, byte[] bytes, int offset, int length, ProtectionDomain domain) {
        if (name != null && (name.indexOf('/') >= 0 || name.startsWith("["))) {
            throw new NoClassDefFoundError("IllegalName: " + name);
        }
        if (offset < 0 || length < 0 || length > bytes.length - offset) throw new ArrayIndexOutOfBoundsException();
        Class<?> defined = namespace.define(name, Chars.slice(bytes, offset, length));
        packages.of(defined);
        if (domain != null) {
            defined.domain = domain;
            if (domain.getCodeSource() != null) defined.signers = domain.getCodeSource().getCertificates();
        }
        return defined;
    }

    protected final Class<?> defineClass(String name, ByteBuffer buffer, ProtectionDomain domain) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return defineClass(name, bytes, 0, bytes.length, domain);
    }

    protected final void setSigners(Class<?> type, Object[] signers) {
        if (type.definer() != null && !type.isArray()) type.signers = signers;
    }

    // Packages

    protected Package definePackage(String name, String specificationTitle, String specificationVersion,
            String specificationVendor, String title, String version, String vendor, URL sealBase) {
        String[] attributes = {specificationTitle, specificationVersion, specificationVendor, title, version, vendor};
        Package fresh = new Package(Objects.requireNonNull(name), this, attributes, sealBase);
        if (packages.add(fresh) != fresh) throw new IllegalArgumentException(name);
        return fresh;
    }

    public final Package getDefinedPackage(String name) {
        return packages.find(Objects.requireNonNull(name, "name cannot be null"));
    }

    public final Package[] getDefinedPackages() { return packages.all().toArray(new Package[0]); }

    protected Package getPackage(String name) {
        Package own = getDefinedPackage(name);
        return own != null || this == PLATFORM ? own : orPlatform(parent).getPackage(name);
    }

    protected Package[] getPackages() {
        List<Package> all = packages.all();
        if (this != PLATFORM) Collections.addAll(all, orPlatform(parent).getPackages());
        return all.toArray(new Package[0]);
    }

    // Resources

    /** Of the library's files, a loader sees only the classes. */
    private static URL inLibrary(String name) {
        return name.endsWith(".class") ? Modules.locate(Modules.of(name), name) : null;
    }

    public URL getResource(String name) {
        URL above = parent != null ? parent.getResource(name) : inLibrary(name);
        return above != null ? above : findResource(name);
    }

    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> found = parent != null ? Collections.list(parent.getResources(name)) : new ArrayList<>();
        if (parent == null && inLibrary(name) != null) found.add(inLibrary(name));
        Enumeration<URL> own = findResources(name);
        if (own != null) found.addAll(Collections.list(own));
        return Collections.enumeration(found);
    }

    public Stream<URL> resources(String name) {
        try {
            return Collections.list(getResources(name)).stream();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    protected URL findResource(String name) { return null; }
    protected URL findResource(String module, String name) throws IOException { return module == null ? findResource(name) : null; }
    protected Enumeration<URL> findResources(String name) throws IOException { return Collections.emptyEnumeration(); }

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

    // Assertions

    public void setDefaultAssertionStatus(boolean enabled) { assertions.setDefault(enabled); }
    public void setPackageAssertionStatus(String name, boolean enabled) { assertions.set(name == null ? "" : name + ".", enabled); }
    public void setClassAssertionStatus(String name, boolean enabled) { assertions.set(name, enabled); }
    public void clearAssertionStatus() { assertions.clear(); }
}
