package java.lang;

import java.util.Objects;

/** The threads that run when the program ends. */
final class Shutdown {
    private record Hook(Thread thread, Hook next) {}

    /** Held while the hooks run, so that a second exit waits for them. */
    private static final Object RUNNING = new Object();
    private static Hook hooks;
    private static boolean started;
    /** Deletes the files that were marked for it, after the hooks. */
    static volatile Runnable last;

    private Shutdown() {}

    static synchronized void add(Thread thread) {
        checkNotStarted();
        if (thread.isAlive()) throw new IllegalArgumentException("Hook already running");
        for (Hook hook = hooks; hook != null; hook = hook.next) {
            if (hook.thread == thread) throw new IllegalArgumentException("Hook previously registered");
        }
        hooks = new Hook(thread, hooks);
    }

    static synchronized boolean remove(Thread thread) {
        checkNotStarted();
        Objects.requireNonNull(thread);
        boolean found = false;
        Hook kept = null;
        for (Hook hook = hooks; hook != null; hook = hook.next) {
            if (hook.thread == thread) {
                found = true;
            } else {
                kept = new Hook(hook.thread, kept);
            }
        }
        hooks = kept;
        return found;
    }

    private static void checkNotStarted() {
        if (started) throw new IllegalStateException("Shutdown in progress");
    }

    private static synchronized Hook takeHooks() {
        Hook taken = started ? null : hooks;
        started = true;
        return taken;
    }

    /** Of two threads that exit, the first decides the status. */
    static void exit(int status) {
        synchronized (RUNNING) {
            runHooks();
            Runtime.getRuntime().halt(status);
        }
    }

    /** Starts all hooks and waits for them. The VM calls this when the last thread that is no daemon has ended. */
    static void runHooks() {
        synchronized (RUNNING) {
            Hook all = takeHooks();
            for (Hook hook = all; hook != null; hook = hook.next) {
                try {
                    hook.thread.start();
                } catch (IllegalThreadStateException startedByTheProgram) {
                    // It is waited for all the same.
                }
            }
            for (Hook hook = all; hook != null; ) {
                try {
                    hook.thread.join();
                    hook = hook.next;
                } catch (InterruptedException ignored) {
                    // An interrupt does not cut the hooks short.
                }
            }
            Runnable due = last;
            last = null;
            if (due != null) due.run();
        }
    }
}
