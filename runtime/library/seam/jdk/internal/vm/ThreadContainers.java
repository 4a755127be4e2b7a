package jdk.internal.vm;

/** The JDK's register of containers. It serves only thread dumps, so nothing is kept. */
public final class ThreadContainers {
    private ThreadContainers() {}

    public static Object registerContainer(ThreadContainer container) { return container; }

    public static void deregisterContainer(Object key) {}
}
