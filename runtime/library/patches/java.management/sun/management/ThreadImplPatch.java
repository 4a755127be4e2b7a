package sun.management;

/** The native that lists threads. */
final class ThreadImplPatch {
    private static Thread[] getThreads() { return Thread.getAllStackTraces().keySet().toArray(new Thread[0]); }
}
