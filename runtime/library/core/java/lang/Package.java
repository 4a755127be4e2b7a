package java.lang;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.net.URL;
import java.util.Arrays;
import jdk.internal.core.reflect.Access;

/** A package of one class loader. */
public class Package implements AnnotatedElement {
    /** The attributes of a manifest, in the order of {@link ClassLoader#definePackage}. */
    private static final String[] ATTRIBUTES = {
        "Specification-Title", "Specification-Version", "Specification-Vendor",
        "Implementation-Title", "Implementation-Version", "Implementation-Vendor",
    };

    private final String name;
    private final ClassLoader loader;
    /** Null if the package came to be with its first class. */
    private final String[] attributes;
    private final URL sealBase;
    /** For a built-in loader, a class in the package. It leads to the manifest. */
    volatile Class<?> sample;

    Package(String name, ClassLoader loader, String[] attributes, URL sealBase) {
        this.name = name;
        this.loader = loader;
        this.attributes = attributes;
        this.sealBase = sealBase;
    }

    private static ClassLoader callersLoader() {
        Class<?> caller = Access.caller(2);
        return caller == null ? ClassLoader.getSystemClassLoader() : ClassLoader.orPlatform(caller.definer());
    }

    public static Package getPackage(String name) { return callersLoader().getPackage(name); }
    public static Package[] getPackages() { return callersLoader().getPackages(); }

    private boolean isOfLibrary() { return loader == ClassLoader.getPlatformClassLoader(); }

    private String inManifest(String attribute) {
        return sample == null || isOfLibrary() ? null : Origins.attribute(sample.getName(), attribute);
    }

    private String attribute(int index) {
        return attributes != null ? attributes[index] : inManifest(ATTRIBUTES[index]);
    }

    public String getName() { return name; }
    public String getSpecificationTitle() { return attribute(0); }
    public String getSpecificationVersion() { return attribute(1); }
    public String getSpecificationVendor() { return attribute(2); }
    public String getImplementationTitle() { return attribute(3); }
    public String getImplementationVersion() { return attribute(4); }
    public String getImplementationVendor() { return attribute(5); }

    public boolean isSealed() {
        return sealBase != null || isOfLibrary() || "true".equalsIgnoreCase(inManifest("Sealed"));
    }

    public boolean isSealed(URL location) {
        if (sealBase != null || isOfLibrary() || !isSealed()) return location.equals(sealBase);
        return location.equals(sample.getProtectionDomain().getCodeSource().getLocation());
    }

    public boolean isCompatibleWith(String desired) {
        String own = getSpecificationVersion();
        if (own == null || own.isEmpty()) throw new NumberFormatException("Empty version string");
        int[] have = numbers(own), want = numbers(desired);
        int length = Math.max(have.length, want.length);
        return Arrays.compare(Arrays.copyOf(have, length), Arrays.copyOf(want, length)) >= 0;
    }

    private static int[] numbers(String version) {
        return Arrays.stream(version.split("\\.", -1)).mapToInt(Integer::parseUnsignedInt).toArray();
    }

    @Override public <A extends Annotation> A getAnnotation(Class<A> type) { return getDeclaredAnnotation(type); }
    @Override public Annotation[] getAnnotations() { return getDeclaredAnnotations(); }

    @Override
    public Annotation[] getDeclaredAnnotations() {
        Class<?> info = loader.namespace$().named(name + ".package-info");
        return info == null ? new Annotation[0] : info.getDeclaredAnnotations();
    }

    @Override public int hashCode() { return name.hashCode(); }

    @Override
    public String toString() {
        return "package " + name + part(", ", getSpecificationTitle()) + part(", version ", getSpecificationVersion());
    }

    private static String part(String lead, String text) { return text == null || text.isEmpty() ? "" : lead + text; }
}
