package jdk.internal.core;

/** The VM's compact record of a thread's frames. */
public final class Backtrace {
    private Backtrace() {}

    /** Records the caller's frames, without those that are constructing {@code thrown} or filling in its trace. */
    public static native Object capture(Throwable thrown);

    /** Names the recorded frames, innermost first. */
    public static native StackTraceElement[] decode(Object backtrace);
}
