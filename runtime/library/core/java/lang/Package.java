package java.lang;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import jdk.internal.core.reflect.Classes;

/** A package. It has no versions, since those come from a manifest's sections. */
public class Package implements AnnotatedElement {
    private static Package latest;

    private final String name;
    private final Package earlier;

    private Package(String name, Package earlier) {
        this.name = name;
        this.earlier = earlier;
    }

    static synchronized Package named(String name) {
        Package known = find(name);
        return known != null ? known : (latest = new Package(name, latest));
    }

    private static synchronized Package find(String name) {
        Package known = latest;
        while (known != null && !known.name.equals(name)) known = known.earlier;
        return known;
    }

    public String getName() { return name; }

    public String getSpecificationTitle() { return null; }

    public String getSpecificationVersion() { return null; }

    public String getSpecificationVendor() { return null; }

    public String getImplementationTitle() { return null; }

    public String getImplementationVersion() { return null; }

    public String getImplementationVendor() { return null; }

    public boolean isSealed() { return false; }

    @Override
    public <A extends Annotation> A getAnnotation(Class<A> type) { return getDeclaredAnnotation(type); }

    @Override
    public Annotation[] getAnnotations() { return getDeclaredAnnotations(); }

    @Override
    public Annotation[] getDeclaredAnnotations() {
        Class<?> info = Classes.named(name + ".package-info");
        return info == null ? new Annotation[0] : info.getDeclaredAnnotations();
    }

    @Override
    public int hashCode() { return name.hashCode(); }

    @Override
    public String toString() { return "package " + name; }
}
