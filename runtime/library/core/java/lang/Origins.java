package java.lang;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.security.AllPermission;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import jdk.internal.core.Resources;

/** Where the classes of the built-in loaders come from. */
final class Origins {
    private static final Map<String, ProtectionDomain> DOMAINS = new ConcurrentHashMap<>();

    private Origins() {}

    private static String fileOf(String className) { return className.replace('.', '/') + ".class"; }

    /** For a class that was defined with no domain. */
    static ProtectionDomain domainOf(Class<?> type) {
        ClassLoader loader = type.definer();
        if (loader == null) {
            Permissions all = new Permissions();
            all.add(new AllPermission());
            return new ProtectionDomain(null, all);
        }
        if (type.isUnloadable$()) return newDomain(null, loader);
        String root = Resources.rootOf(fileOf(type.getName()));
        return DOMAINS.computeIfAbsent(root == null ? "" : root,
                path -> newDomain(path.isEmpty() ? null : Resources.urlOf(path), loader));
    }

    private static ProtectionDomain newDomain(URL location, ClassLoader loader) {
        return new ProtectionDomain(new CodeSource(location, (CodeSigner[]) null), null, loader, null);
    }

    /** An attribute in the manifest of the input that has a class: that of its package, else the main one. */
    static String attribute(String className, String name) {
        try (InputStream stream = Resources.openBeside(fileOf(className), "META-INF/MANIFEST.MF")) {
            if (stream == null) return null;
            Manifest manifest = new Manifest(stream);
            String path = fileOf(className);
            Attributes section = manifest.getAttributes(path.substring(0, path.lastIndexOf('/') + 1));
            String own = section == null ? null : section.getValue(name);
            return own != null ? own : manifest.getMainAttributes().getValue(name);
        } catch (IOException malformed) {
            return null;
        }
    }
}
