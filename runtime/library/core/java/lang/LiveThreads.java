package java.lang;

import jdk.internal.core.Threads;

/** The threads that have been started and have not ended. Joining and leaving the list allocates nothing. */
final class LiveThreads {
    private static Thread newest;
    private static int count;
    private static int nonDaemons;
    private static long numbers;
    private static int names;

    private LiveThreads() {}

    static synchronized long nextNumber() { return ++numbers; }

    static synchronized String nextName() { return "Thread-" + names++; }

    static synchronized void add(Thread thread) {
        thread.older = newest;
        if (newest != null) newest.newer = thread;
        newest = thread;
        count++;
        if (!thread.isDaemon()) nonDaemons++;
    }

    static synchronized void remove(Thread thread) {
        if (thread.older != null) thread.older.newer = thread.newer;
        if (thread.newer != null) thread.newer.older = thread.older;
        if (thread == newest) newest = thread.older;
        thread.older = thread.newer = null;
        count--;
        if (!thread.isDaemon() && --nonDaemons == 0) LiveThreads.class.notifyAll();
    }

    static synchronized void awaitAllButDaemons() {
        while (nonDaemons > 0) {
            Thread.interrupted();
            Threads.await(LiveThreads.class, Threads.FOREVER);
        }
    }

    /** The platform threads of a group, oldest first. */
    static synchronized Thread[] in(ThreadGroup group, boolean withSubgroups) {
        Thread[] found = new Thread[count + 1];
        int first = found.length;
        for (Thread thread = newest; thread != null; thread = thread.older) {
            if (isIn(thread, group, withSubgroups)) found[--first] = thread;
        }
        if (isIn(Thread.main, group, withSubgroups)) found[--first] = Thread.main;
        Thread[] exact = new Thread[found.length - first];
        System.arraycopy(found, first, exact, 0, exact.length);
        return exact;
    }

    private static boolean isIn(Thread thread, ThreadGroup group, boolean withSubgroups) {
        return thread.isAlive() && !thread.isVirtual
                && (withSubgroups ? group.parentOf(thread.group()) : thread.group() == group);
    }
}
