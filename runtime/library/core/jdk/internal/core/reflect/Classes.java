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

    /** No name finds it. */
    public static final int HIDDEN = 1 << 24;
    /** It is one of these classes, and not the JDK's. */
    public static final int BUILT_IN = 1 << 25;
    /** A supertype is missing. */
    public static final int INCOMPLETE = 1 << 26;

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

    /** For a generated class, the one whose rights it has. */
    public static native Class<?> host(Class<?> type);

    /** Where the record of another class says whether it is a subtype; negated if that slot is only a cache. */
    public static native int subtypeTest(Class<?> type);

    /** Whether the platform's class has members of this name that ours lacks. */
    public static native boolean lacks(Class<?> type, String member);

    public static native boolean hasInitializer(Class<?> type);

    /** An array of the {@code serialVersionUID} of the JDK's class with this one's name, or null. */
    public static native long[] serialVersionInJdk(Class<?> type);

    /** The type that a descriptor in the class {@code user} means, or a {@link NoClassDefFoundError}. */
    public static native Class<?> load(Class<?> user, String descriptor);

    /** The same, but null if it is missing or the descriptor is none. */
    public static native Class<?> find(Class<?> user, String descriptor);

    /** Defines a class in the package and the loader of another. */
    public static native Class<?> defineBeside(Class<?> host, byte[] bytes, boolean isHidden, boolean isNestmate);

    /**
     * Generates the class of a lambda; null if the parts do not fit together. They are the name of its method; the
     * descriptors of its factory, of its method and of the types that this enforces; the flags of
     * {@code altMetafactory}; the class, name and descriptor of its target; and the descriptors of its bridges.
     */
    public static native Class<?> defineLambda(Class<?> host, String[] parts, int targetKind, Class<?>[] markers);

    /** Throws if a supertype is missing, or the verifier rejects a method. */
    public static native void link(Class<?> type);

    /** Tells whether no later use needs to ask again. */
    public static native boolean initialize(Class<?> type);

    /** The simple name, the enclosing class, and the enclosing method's name and descriptor. Each may be null. */
    public static native String[] nesting(Class<?> type);

    /** The descriptors of the member classes, or else of the other members of the nest that it hosts. */
    public static native String[] related(Class<?> type, boolean members);

    public static boolean has(Class<?> type, int trait) { return (type.traits$() & trait) != 0; }

    public static Class<?>[] loadAll(Class<?> user, String[] descriptors) {
        Class<?>[] types = new Class<?>[descriptors.length];
        for (int i = 0; i < types.length; i++) types[i] = load(user, descriptors[i]);
        return types;
    }

    /** The class that {@link Class#getName} calls {@code name}, or null. */
    public static Class<?> named(Class<?> user, String name) { return find(user, descriptorOf(name)); }

    /** What is no class's name gives what is no descriptor. */
    static String descriptorOf(String name) {
        if (name.indexOf('/') >= 0) return "";
        String path = name.replace('.', '/');
        return name.startsWith("[") ? path : "L" + path + ";";
    }

    /** The types in a method's descriptor, without the result. */
    public static Class<?>[] parameters(Class<?> user, String descriptor) {
        int count = 0;
        for (int at = 1; descriptor.charAt(at) != ')'; at = typeEnd(descriptor, at)) count++;
        Class<?>[] types = new Class<?>[count];
        for (int i = 0, at = 1; i < count; i++, at = typeEnd(descriptor, at)) {
            types[i] = load(user, descriptor.substring(at, typeEnd(descriptor, at)));
        }
        return types;
    }

    /** The result in a method's descriptor, or all of a field's. */
    public static String result(String descriptor) {
        if (descriptor.charAt(0) != '(') return descriptor;
        int at = 1;
        while (descriptor.charAt(at) != ')') at = typeEnd(descriptor, at);
        return descriptor.substring(at + 1);
    }

    private static int typeEnd(String descriptor, int start) {
        while (descriptor.charAt(start) == '[') start++;
        return (descriptor.charAt(start) == 'L' ? descriptor.indexOf(';', start) : start) + 1;
    }
}
