package jdk.internal.core;

/** The VM's compact record of a thread's frames. */
public final class Backtrace {
    private Backtrace() {}

    /** Records the caller's frames, without those that are constructing {@code thrown} or filling in its trace. */
    public static native Object capture(Throwable thrown);

    /** Records the caller's frames, however many there are. */
    public static native Object captureAll();

    public static native int depth(Object backtrace);

    /** Names a recorded frame. The innermost has the index 0. */
    public static native StackTraceElement element(Object backtrace, int index);

    /** The descriptor of the frame's method. */
    public static native String descriptor(Object backtrace, int index);

    /** The offset of the frame's instruction in its input, or -1. */
    public static native int offset(Object backtrace, int index);

    public static StackTraceElement[] decode(Object backtrace) {
        StackTraceElement[] elements = new StackTraceElement[depth(backtrace)];
        for (int i = 0; i < elements.length; i++) elements[i] = element(backtrace, i);
        return elements;
    }
}
