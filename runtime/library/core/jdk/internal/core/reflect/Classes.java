package jdk.internal.core.reflect;

/** What the VM tells about classes. Nothing here checks access. */
public final class Classes {
    // The bits of traits(): the modifiers in the low half, and flags above them.
    public static final int MODIFIERS = 0xffff;
    public static final int ARRAY = 1 << 16;
    public static final int PRIMITIVE = 1 << 17;
    public static final int LIBRARY = 1 << 18;
    /** A class of the library that programs may not use. */
    public static final int INTERNAL = 1 << 19;
    /** Made by the VM, for a lambda, another call site or a proxy. */
    public static final int GENERATED = 1 << 20;
    /** Public in its class file, as a protected nested class also is. Access checks go by this. */
    public static final int PUBLIC_TO_VM = 1 << 21;
    public static final int NESTED = 1 << 22;
    /** Always set, so that cached traits are never zero. */
    public static final int KNOWN = 1 << 23;

    private Classes() {}

    public static native int traits(Class<?> type);

    public static native String name(Class<?> type);

    public static native String descriptor(Class<?> type);

    public static native Class<?> superclass(Class<?> type);

    public static native Class<?>[] interfaces(Class<?> type);

    public static native Class<?> component(Class<?> type);

    public static native Class<?> arrayOf(Class<?> type);

    public static native Class<?> nestHost(Class<?> type);

    public static native boolean isSubtype(Class<?> type, Class<?> supertype);

    /** The type with this descriptor, or a {@link NoClassDefFoundError}. */
    public static native Class<?> load(String descriptor);

    /** The type with this descriptor, or null if it is missing or the descriptor is none. */
    public static native Class<?> find(String descriptor);

    /** Throws if a supertype is missing, or the verifier rejects a method. */
    public static native void link(Class<?> type);

    public static native void initialize(Class<?> type);

    /** The simple name, the enclosing class, and the enclosing method's name and descriptor. Each may be null. */
    public static native String[] nesting(Class<?> type);

    /** The descriptors of the member classes, or else of the other members of the nest that it hosts. */
    public static native String[] related(Class<?> type, boolean members);

    public static boolean has(Class<?> type, int trait) { return (traits(type) & trait) != 0; }

    public static Class<?>[] loadAll(String[] descriptors) {
        Class<?>[] types = new Class<?>[descriptors.length];
        for (int i = 0; i < types.length; i++) types[i] = load(descriptors[i]);
        return types;
    }

    /** The class that {@link Class#getName} calls {@code name}, or null. */
    public static Class<?> named(String name) {
        if (name.indexOf('/') >= 0) return null;
        String path = name.replace('.', '/');
        return find(name.startsWith("[") ? path : "L" + path + ";");
    }
}
