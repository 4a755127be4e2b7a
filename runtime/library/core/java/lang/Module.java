package java.lang;

import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.Objects;
import jdk.internal.core.Resources;

/** There are two modules: the class library, and the unnamed one that holds the program. */
public final class Module implements AnnotatedElement {
    static final Module LIBRARY = new Module("java.base");
    static final Module PROGRAM = new Module(null);

    private final String name;

    private Module(String name) { this.name = name; }

    public String getName() { return name; }

    public boolean isNamed() { return name != null; }

    public ClassLoader getClassLoader() { return isNamed() ? null : ClassLoader.getSystemClassLoader(); }

    public ModuleLayer getLayer() { return null; }

    public boolean canRead(Module other) { return Objects.requireNonNull(other) == this || !isNamed(); }

    public boolean canUse(Class<?> service) { return true; }

    public Module addUses(Class<?> service) { return this; }

    public Module addReads(Module other) { return this; }

    public boolean isExported(String name) { return !isNamed() || name.startsWith("java.") || name.startsWith("javax."); }

    public boolean isExported(String name, Module to) { return to == this || isExported(name); }

    public boolean isOpen(String name) { return !isNamed(); }

    public boolean isOpen(String name, Module to) { return to == this || isOpen(name); }

    public InputStream getResourceAsStream(String name) throws IOException {
        return Resources.open(name.startsWith("/") ? name.substring(1) : name, isNamed());
    }

    @Override
    public <A extends Annotation> A getAnnotation(Class<A> type) { return getDeclaredAnnotation(type); }

    @Override
    public Annotation[] getAnnotations() { return getDeclaredAnnotations(); }

    @Override
    public Annotation[] getDeclaredAnnotations() { return new Annotation[0]; }

    @Override
    public String toString() { return isNamed() ? "module " + name : "unnamed module"; }
}
