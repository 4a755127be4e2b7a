package java.lang;

import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import jdk.internal.core.Modules;
import jdk.internal.core.Resources;
import jdk.internal.core.reflect.Namespace;

/** The loader of the library, or that of the program's inputs, which sees the library too. */
class BuiltInLoader extends ClassLoader {
    BuiltInLoader(String name, ClassLoader parent, Namespace namespace) { super(name, parent, namespace); }

    private boolean hasInputs() { return getParent() != null; }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> found = name.startsWith("[") ? null : hasInputs() ? namespace$().named(name) : Namespace.shared(name);
        if (found == null) throw new ClassNotFoundException(name);
        return found;
    }

    @Override
    protected URL findResource(String name) { return hasInputs() ? Resources.locate(name) : null; }

    @Override
    protected Enumeration<URL> findResources(String name) {
        return Collections.enumeration(hasInputs() ? Resources.locateAll(name) : List.of());
    }

    /** It takes no way through a URL, which would open the input again. */
    @Override
    public InputStream getResourceAsStream(String name) {
        InputStream own = hasInputs() ? Resources.open(Objects.requireNonNull(name)) : null;
        return own != null || !name.endsWith(".class") ? own : Modules.open(Modules.of(name), name);
    }
}
