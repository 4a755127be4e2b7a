package java.lang.ref;

import jdk.internal.core.Threads;

/** Collects references that have been cleared. */
public class ReferenceQueue<T> {
    private static boolean hasHandler;

    private final Object lock = new Object();
    private volatile Reference<?> head;

    public ReferenceQueue() {}

    final boolean add(Reference<?> reference) {
        synchronized (lock) {
            if (reference.queue == null) return false;
            reference.next = head != null ? head : reference;
            reference.queue = null;
            head = reference;
            lock.notifyAll();
            return true;
        }
    }

    public Reference<? extends T> poll() {
        Reference.enqueueCleared();
        return head != null ? take() : null;
    }

    @SuppressWarnings("unchecked")
    private Reference<? extends T> take() {
        synchronized (lock) {
            Reference<?> first = head;
            if (first != null) {
                head = first.next != first ? first.next : null;
                first.next = null;
            }
            return (Reference<? extends T>) first;
        }
    }

    public Reference<? extends T> remove() throws InterruptedException { return remove(0); }

    public Reference<? extends T> remove(long millis) throws InterruptedException {
        if (millis < 0) throw new IllegalArgumentException("Negative timeout value");
        Reference<? extends T> ready = poll();
        if (ready != null) return ready;
        startHandler();
        long start = System.nanoTime();
        synchronized (lock) {
            while (head == null) {
                long left = millis == 0 ? 0 : millis - (System.nanoTime() - start) / 1_000_000;
                if (millis != 0 && left <= 0) break;
                lock.wait(left);
            }
            return take();
        }
    }

    private static synchronized void startHandler() {
        if (hasHandler) return;
        Threads.newDaemon("Reference Handler", () -> {
            while (true) {
                Reference.awaitCleared();
                Reference.enqueueCleared();
            }
        }).start();
        hasHandler = true;
    }
}
