package java.lang.ref;

import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import jdk.internal.core.Threads;

/** Runs an action once an object is gone. */
public final class Cleaner {
    public interface Cleanable {
        void clean();
    }

    /** A node of the worker's circular list, which keeps the phantom reference alive until its action has run. */
    private static final class Registration extends PhantomReference<Object> implements Cleanable {
        private final Worker worker;
        private Runnable action;
        private Registration before = this, after = this;

        Registration(Object object, Runnable action, Worker worker) {
            super(object, worker.queue);
            this.worker = worker;
            this.action = action;
        }

        @Override
        public void clean() {
            Runnable due;
            synchronized (worker) {
                if (after == this) return;
                before.after = after;
                after.before = before;
                before = after = this;
                due = action;
                action = null;
            }
            clear();
            if (due != null) due.run();
        }
    }

    /** Does not refer to its cleaner, so that it can end when that and all the objects are gone. */
    private static final class Worker implements Runnable {
        final ReferenceQueue<Object> queue = new ReferenceQueue<>();
        private final Registration ring = new Registration(null, null, this);

        synchronized Registration add(Object object, Runnable action) {
            Registration added = new Registration(object, action, this);
            added.before = ring;
            added.after = ring.after;
            ring.after.before = added;
            ring.after = added;
            Reference.reachabilityFence(object);
            return added;
        }

        private synchronized boolean hasWork() { return ring.after != ring; }

        @Override
        public void run() {
            while (hasWork()) {
                try {
                    // The timeout notices when the program has cleaned the last registration itself.
                    if (queue.remove(60_000) instanceof Registration gone) gone.clean();
                } catch (Throwable ignored) {
                    // A failed action does not stop the others.
                }
            }
        }
    }

    private final Worker worker = new Worker();

    private Cleaner(ThreadFactory factory) {
        worker.add(this, null);
        Thread thread = factory != null ? factory.newThread(worker) : Threads.newDaemon("Cleaner", worker);
        thread.setDaemon(true);
        thread.start();
    }

    public static Cleaner create() { return new Cleaner(null); }

    public static Cleaner create(ThreadFactory factory) {
        return new Cleaner(Objects.requireNonNull(factory, "threadFactory"));
    }

    public Cleanable register(Object object, Runnable action) {
        Cleanable added = worker.add(Objects.requireNonNull(object, "obj"), Objects.requireNonNull(action, "action"));
        Reference.reachabilityFence(this);
        return added;
    }
}
