package java.lang;

import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.module.ModuleDescriptor;
import java.lang.reflect.AnnotatedElement;
import java.nio.ByteBuffer;
import java.util.Set;
import jdk.internal.core.Modules;
import jdk.internal.core.reflect.Access;

/** A module of the JDK, or the unnamed one of a class loader. A program's own classes are never in a named module. */
public final class Module implements AnnotatedElement {
    static final Module BASE = new Module("java.base", null);

    private final String name;
    private final ClassLoader loader;
    /** The named modules that have been asked for form a list, which starts at {@link #BASE}. */
    private Module next;
    private volatile Set<String> exports;

    Module(String name, ClassLoader loader) {
        this.name = name;
        this.loader = loader;
    }

    static synchronized Module named(String name) {
        Module module = BASE;
        for (; !module.name.equals(name); module = module.next) {
            if (module.next == null) module.next = new Module(name, null);
        }
        return module;
    }

    private Set<String> exports() {
        if (exports == null) exports = Set.of(Modules.exports(name));
        return exports;
    }

    public String getName() { return name; }
    public boolean isNamed() { return name != null; }
    public ClassLoader getClassLoader() { return loader; }
    public ModuleLayer getLayer() { return isNamed() ? ModuleLayer.boot() : null; }
    public boolean isNativeAccessEnabled() { return false; }

    public ModuleDescriptor getDescriptor() {
        if (!isNamed()) return null;
        return ModuleDescriptor.read(ByteBuffer.wrap(Modules.read(name, "module-info.class")));
    }

    public Set<String> getPackages() {
        return isNamed() ? getDescriptor().packages() : Set.of(loader.namespace$().packages());
    }

    public boolean canRead(Module other) { return other.isNamed() || !isNamed(); }
    public boolean canUse(Class<?> service) { return true; }
    public Module addUses(Class<?> service) { return this; }
    public Module addReads(Module other) { return this; }

    public boolean isExported(String name) { return !isNamed() || name.startsWith("java.") || exports().contains(name); }
    public boolean isExported(String name, Module to) { return to.isNamed() || isExported(name); }
    public boolean isOpen(String name) { return !isNamed(); }
    public boolean isOpen(String name, Module to) { return to.isNamed() || isOpen(name); }

    /** The JDK's compiler of stylesheets does this for the classes that it generates. */
    public Module addExports(String name, Module to) {
        requireOwnCaller();
        // What java.base keeps to itself would open the VM.
        if (isNamed() && this != BASE && !to.isNamed()) to.loader.namespace$().export(name);
        return this;
    }

    public Module addOpens(String name, Module to) {
        requireOwnCaller();
        return this;
    }

    private void requireOwnCaller() {
        Class<?> caller = Access.caller(2);
        if (isNamed() && (caller == null || caller.getModule() != this)) {
            throw new IllegalCallerException((caller == null ? null : caller.getModule()) + " != " + this);
        }
    }

    public InputStream getResourceAsStream(String name) throws IOException {
        String path = name.startsWith("/") ? name.substring(1) : name;
        return isNamed() ? Modules.open(this.name, path) : loader.getResourceAsStream(path);
    }

    @Override public <A extends Annotation> A getAnnotation(Class<A> type) { return getDeclaredAnnotation(type); }
    @Override public Annotation[] getAnnotations() { return getDeclaredAnnotations(); }
    @Override public Annotation[] getDeclaredAnnotations() { return new Annotation[0]; }

    @Override
    public String toString() {
        return isNamed() ? "module " + name : "unnamed module @" + Integer.toHexString(System.identityHashCode(this));
    }
}
