package jdk.internal.core.reflect;

/** A class loader as the VM knows it. A clone of a loader shares it, and so keeps the original alive. */
public final class Namespace {
    /** The VM has not needed the loader yet. */
    private static final int UNKNOWN = -1;

    public static final Namespace LIBRARY = new Namespace(null, 0);
    public static final Namespace PROGRAM = new Namespace(null, 1);

    // The VM knows these two by name.
    private final ClassLoader loader;
    private volatile int number;

    /** The latest of the loader's proxy classes. */
    public Object latestProxy;

    public Namespace(ClassLoader loader) { this(loader, UNKNOWN); }

    private Namespace(ClassLoader loader, int number) {
        this.loader = loader;
        this.number = number;
    }

    /** The class that {@link Class#getName} calls {@code name}, or null. It may ask the loader. */
    public Class<?> named(String name) { return find(Classes.descriptorOf(name)); }

    /** The same among the classes that the platform gives to every loader. */
    public static Class<?> shared(String name) { return findShared(Classes.descriptorOf(name)); }

    /** The same among the classes that the loader has defined or given. */
    public Class<?> loaded(String name) { return findLoaded(Classes.descriptorOf(name)); }

    /** Defines the class from the files of {@link #addDex}, if they have it. */
    public Class<?> fromDex(String name) { return defineFromDex(Classes.descriptorOf(name)); }

    private native Class<?> find(String descriptor);
    private static native Class<?> findShared(String descriptor);
    private native Class<?> findLoaded(String descriptor);
    private native Class<?> defineFromDex(String descriptor);

    /** The name may be null. */
    public native Class<?> define(String name, byte[] bytes);

    /** {@code signatures} has a name and a descriptor for each method. The class's descriptor lacks its semicolon. */
    public native Class<?> defineProxy(String descriptor, Class<?>[] interfaces, String[] signatures);

    /** Adds a DEX file, or an archive of them. Gives why it cannot be read, or null. */
    public native String addDex(String name, byte[] bytes);

    /** The packages in which the loader has defined a class. */
    public native String[] packages();

    /** Lets the loader's classes link to an internal package of the library. */
    public native void export(String name);
}
