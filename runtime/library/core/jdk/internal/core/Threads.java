package jdk.internal.core;

/** What the VM does for threads. A thread is named by its id; one that is not running ignores what is sent to it. */
public final class Threads {
    /** As a number of nanoseconds: no limit. */
    public static final long FOREVER = -1;

    /** What {@link #activity} returns. */
    public static final int RUNNING = 0, BLOCKED = 1, WAITING = 2, TIMED_WAITING = 3;

    private Threads() {}

    /** Adds nanoseconds to milliseconds, and saturates. Both are not negative. */
    public static long toNanos(long millis, int nanos) {
        return millis >= Long.MAX_VALUE / 1_000_000 ? Long.MAX_VALUE : millis * 1_000_000 + nanos;
    }

    /** An unstarted thread for the library's own work, outside the program's groups. */
    public static Thread newDaemon(String name, Runnable task) {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group != null && group.getParent() != null) group = group.getParent();
        Thread thread = new Thread(group, task, name, 0, false);
        thread.setDaemon(true);
        return thread;
    }

    /** Makes an object the current thread, which is known by this id from now on. */
    public static native void adopt(Thread thread, long id);

    /** Calls {@code run} and then {@code exit} on a new thread. A stack size of 0 picks the default. */
    public static native void spawn(Thread thread, long id, long stackSize);

    /** Calls {@code mount}, {@code run} and {@code exit} of a virtual thread, on the calling one. */
    public static native void carry(Thread thread, long id, long ownId);

    public static native void yieldProcessor();

    /** While this is set, the thread does not sleep, park or wait for a notification. */
    public static native void setInterrupted(long id, boolean interrupted);

    public static native void sleep(long nanos);

    public static native void park(long nanos);

    public static native void unpark(long id);

    public static native boolean holdsLock(Object lock);

    /** Waits on a lock that the thread holds, and tells whether it was notified. */
    public static native boolean await(Object lock, long nanos);

    public static native int activity(long id);

    /** The frames of another thread, for {@link Backtrace#decode}. */
    public static native Object backtrace(long id);
}
