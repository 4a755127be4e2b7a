package java.lang;

import jdk.internal.core.Threads;

/**
 * The threads of the system that run virtual threads. A virtual thread keeps its carrier until it ends, so there are as
 * many carriers as such threads block at once. Past {@link #MOST}, the others wait their turn.
 */
final class Carriers {
    /** The VM has room for 4,096 threads in all. */
    private static final int MOST = 3_500;
    private static final long IDLE_NANOS = 1_000_000_000;

    private static Thread first, last;
    private static int count;
    /** How many are waiting for work, or are about to. */
    private static int idle;

    private Carriers() {}

    static synchronized void submit(Thread thread) {
        if (idle == 0 && count < MOST) add();
        if (first == null) first = thread; else last.nextWaiting = thread;
        last = thread;
        Carriers.class.notify();
    }

    private static void add() {
        Threads.newDaemon("Carrier", Carriers::serve$).start();
        count++;
        idle++;
    }

    /** Null if the carrier should end. */
    private static synchronized Thread take(boolean hasWorked) {
        if (hasWorked) idle++;
        while (first == null && Threads.await(Carriers.class, IDLE_NANOS)) continue;
        idle--;
        Thread taken = first;
        if (taken == null) {
            count--;
            return null;
        }
        first = taken.nextWaiting;
        taken.nextWaiting = null;
        if (first == null) last = null;
        // This one may block for good, so each carrier that sets out leaves another behind if more work waits.
        if (first != null && idle == 0 && count < MOST) tryToAdd();
        return taken;
    }

    private static void tryToAdd() {
        try {
            add();
        } catch (OutOfMemoryError noThread) {
            // The work waits for a carrier that there is.
        }
    }

    private static void serve$() {
        long own = Thread.currentThread().threadId();
        for (Thread thread = take(false); thread != null; thread = take(true)) Threads.carry(thread, thread.threadId(), own);
    }
}
