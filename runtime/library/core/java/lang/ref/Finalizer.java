package java.lang.ref;

import jdk.internal.core.Threads;

/** Runs finalizers. The VM initializes this class along with the first one that has a finalizer. */
public final class Finalizer {
    /** How long {@link #runPending} waits for a finalizer that had begun, and that may be waiting for its caller. */
    private static final long PATIENCE_MILLIS = 2_000;

    private static final Object LOCK = new Object();
    private static final Thread DAEMON = Threads.newDaemon("Finalizer", Finalizer::serve);
    private static boolean isBusy;

    static {
        DAEMON.start();
    }

    private Finalizer() {}

    private static void serve() {
        while (true) {
            awaitDue();
            setBusy(true);
            runDue();
            setBusy(false);
        }
    }

    private static void setBusy(boolean busy) {
        synchronized (LOCK) {
            isBusy = busy;
            LOCK.notifyAll();
        }
    }

    private static void runDue() {
        while (true) {
            try {
                if (!finalizeNext()) return;
            } catch (Throwable ignored) {
                // The language specifies that an exception from a finalizer is ignored.
            }
        }
    }

    /** Runs the finalizers that are due, on a thread that holds none of the caller's locks. */
    public static void runPending() {
        try {
            Thread helper = Threads.newDaemon("Secondary finalizer", Finalizer::runDue);
            helper.start();
            helper.join();
            synchronized (LOCK) {
                if (isBusy && Thread.currentThread() != DAEMON) LOCK.wait(PATIENCE_MILLIS);
            }
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
    }

    private static native void awaitDue();

    /** Returns false if no finalizer is due. */
    private static native boolean finalizeNext();
}
