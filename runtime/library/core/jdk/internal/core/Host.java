package jdk.internal.core;

/** What the embedder has chosen for the program, and what it may know of the process. */
public final class Host {
    private Host() {}

    /** Keys and values in turn. A later value for a key wins. */
    public static native String[] properties();

    /** Names and values in turn. */
    public static native String[] environment();

    /** The paths of the inputs. */
    public static native String[] inputs();

    public static native boolean asserts();
    public static native int loadedClasses();
    public static native int processId();
}
