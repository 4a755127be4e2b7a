package sun.nio.ch;

/** No thread waits for long in a file, so none needs a signal to end that. */
final class NativeThreadPatch {
    public static long current() { return Thread.currentThread().threadId(); }
    static long current0() { return current(); }
    public static void signal(long thread) {}
    private static boolean supportPendingSignals0() { return true; }
}
