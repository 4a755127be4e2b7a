package jdk.internal.core.reflect;

import java.lang.annotation.Annotation;

/**
 * The annotations of a class or a member as the VM holds them, those that stand for signatures and the like included.
 *
 * <p>A value is null, a string, an array of one primitive, or an {@code Object[]} that starts with a tag:
 * {@code "c", descriptor} for a class; {@code "e", descriptor, name} for an enum constant; {@code "[", values...} for an
 * array; {@code "@", descriptor, name, value, ...} for an annotation. What a call site links to may also
 * be {@code "t", descriptor} for a method's type; {@code "h", class, name, descriptor, kind} for a method handle; or
 * {@code "d", descriptor, name, index, bootstrap, arguments...} for a site, or for the dynamic constant with that index.
 */
public final class Metadata {
    static final int CLASS = 0;
    static final int FIELD = 1;
    static final int METHOD = 2;
    private static final int PARAMETERS = 3;

    private final Class<?> holder;
    private final int kind;
    private final int index;
    private volatile Annotation[] annotations;
    /** The JDK's reading of the generic signature. */
    volatile Object generics;

    Metadata(Class<?> holder, int kind, int index) {
        this.holder = holder;
        this.kind = kind;
        this.index = index;
    }

    /** An array value of annotations; for parameters, of such arrays. */
    private static native Object read(Class<?> holder, int kind, int index, boolean system);

    /** The elements of an array value, of which null has none. */
    public static Object[] items(Object array) {
        Object[] tagged = (Object[]) array;
        Object[] items = new Object[tagged == null ? 0 : tagged.length - 1];
        for (int i = 0; i < items.length; i++) items[i] = tagged[i + 1];
        return items;
    }

    /** The descriptor in a class, an enum constant or an annotation. */
    public static String descriptor(Object value) { return (String) ((Object[]) value)[1]; }

    /** An element of an annotation; null if either is absent. */
    public static Object element(Object annotation, String name) {
        Object[] parts = (Object[]) annotation;
        for (int i = 2; parts != null && i < parts.length; i += 2) {
            if (name.equals(parts[i])) return parts[i + 1];
        }
        return null;
    }

    /** The text of a {@code Signature} annotation, which DEX keeps in pieces. */
    public static String signatureIn(Object annotation) {
        if (annotation == null) return null;
        StringBuilder text = new StringBuilder();
        for (Object piece : items(element(annotation, "value"))) text.append(piece);
        return text.toString();
    }

    /** The annotation of this name in {@code dalvik.annotation}, or null. */
    public Object system(String name) {
        String wanted = "Ldalvik/annotation/" + name + ";";
        for (Object annotation : items(read(holder, kind, index, true))) {
            if (descriptor(annotation).equals(wanted)) return annotation;
        }
        return null;
    }

    public String signature() { return signatureIn(system("Signature")); }

    /** The classes that a system annotation lists. */
    public Class<?>[] classes(String name) {
        Object[] items = items(element(system(name), "value"));
        Class<?>[] classes = new Class<?>[items.length];
        for (int i = 0; i < items.length; i++) classes[i] = Classes.load(holder, descriptor(items[i]));
        return classes;
    }

    /** The array is shared. */
    public Annotation[] annotations() {
        if (annotations == null) annotations = instances(read(holder, kind, index, false));
        return annotations;
    }

    /** Parameters that the compiler added come first, and the input may leave them out. */
    public Annotation[][] parameterAnnotations(int count) {
        Object[] lists = items(read(holder, PARAMETERS, index, false));
        int added = Math.max(0, count - lists.length);
        Annotation[][] all = new Annotation[count][];
        for (int i = 0; i < count; i++) all[i] = instances(i < added ? null : lists[i - added]);
        return all;
    }

    /** The annotations in an array value. Where there are none, it needs no JDK. */
    public Annotation[] instances(Object array) {
        Object[] items = items(array);
        return items.length == 0 ? new Annotation[0] : Annotations.create(holder, items);
    }
}
