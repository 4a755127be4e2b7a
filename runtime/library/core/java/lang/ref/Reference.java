package java.lang.ref;

/** A reference that does not keep its object alive. The collector knows {@code referent} and {@code queue} by name. */
public abstract class Reference<T> {
    /** Volatile, since the collector clears it behind the compiler's back. */
    private volatile T referent;
    /** Null if there is none, or once this has been on it. */
    volatile ReferenceQueue<? super T> queue;
    /** The next in the queue; this itself for the last; null while this is in none. */
    volatile Reference<?> next;

    Reference(T referent, ReferenceQueue<? super T> queue) {
        this.referent = referent;
        this.queue = queue;
        // Moves cleared references to their queues, so that the VM's list of them stays short even if nobody polls.
        if (queue != null) enqueueCleared();
    }

    public T get() { return referent; }

    public final boolean refersTo(T object) { return referent == object; }

    public void clear() { referent = null; }

    public boolean isEnqueued() {
        enqueueCleared();
        return next != null;
    }

    public boolean enqueue() {
        referent = null;
        return addToQueue();
    }

    private boolean addToQueue() {
        ReferenceQueue<? super T> target = queue;
        return target != null && target.add(this);
    }

    /**
     * Puts each reference that the collector has cleared on its queue. Every poll does this first, so the handler
     * thread is started only when a program blocks on a queue.
     */
    static void enqueueCleared() {
        for (Reference<?> cleared; (cleared = takeCleared()) != null; ) cleared.addToQueue();
    }

    private static native Reference<?> takeCleared();

    static native void awaitCleared();

    @Override
    protected Object clone() throws CloneNotSupportedException { throw new CloneNotSupportedException(); }

    public static native void reachabilityFence(Object object);
}
