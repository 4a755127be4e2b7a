package android.os;

/** Runs a thread's messages. Those of the main thread wait until the program calls {@link #loop} on it. */
public final class Looper {
    private static final ThreadLocal<Looper> OWN = new ThreadLocal<>();
    private static final Looper MAIN = new Looper(Thread.main$());

    final MessageQueue queue = new MessageQueue();
    private final Thread thread;

    private Looper(Thread thread) { this.thread = thread; }

    public static Looper getMainLooper() { return MAIN; }
    public static Looper myLooper() { return MAIN.isCurrentThread() ? MAIN : OWN.get(); }
    public static MessageQueue myQueue() { return myLooper().queue; }

    /** A program that {@code dalvikvm} starts prepares its main thread itself, so that is let through. */
    public static void prepare() {
        if (OWN.get() != null) throw new RuntimeException("Only one Looper may be created per thread");
        OWN.set(MAIN.isCurrentThread() ? MAIN : new Looper(Thread.currentThread()));
    }

    public static void prepareMainLooper() {
        if (!MAIN.isCurrentThread()) throw new IllegalStateException("The main Looper has already been prepared.");
        prepare();
    }

    public static void loop() {
        Looper looper = myLooper();
        if (looper == null) throw new RuntimeException("No Looper; Looper.prepare() wasn't called on this thread.");
        for (Message message; (message = looper.queue.next()) != null; ) message.target.dispatchMessage(message);
    }

    public Thread getThread() { return thread; }
    public MessageQueue getQueue() { return queue; }
    public boolean isCurrentThread() { return Thread.currentThread() == thread; }
    public void quit() { queue.quit(Long.MIN_VALUE); }
    public void quitSafely() { queue.quit(SystemClock.uptimeMillis()); }
}
