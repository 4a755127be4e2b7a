package java.lang;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import jdk.internal.core.Backtrace;
import jdk.internal.core.Threads;
import jdk.internal.misc.VM;
import jdk.internal.vm.ThreadContainer;
import sun.nio.ch.Interruptible;

/** A thread of the operating system, or a virtual one, which borrows one of the {@link Carriers} while it runs. */
public class Thread implements Runnable {
    public static final int MIN_PRIORITY = 1;
    public static final int NORM_PRIORITY = 5;
    public static final int MAX_PRIORITY = 10;

    private static final int NEW = 0, ALIVE = 1, ENDED = 2;
    private static final long MAIN_ID = 1;

    public enum State { NEW, RUNNABLE, BLOCKED, WAITING, TIMED_WAITING, TERMINATED }

    @FunctionalInterface
    public interface UncaughtExceptionHandler {
        void uncaughtException(Thread thread, Throwable thrown);
    }

    public interface Builder {
        Builder name(String name);
        Builder name(String prefix, long first);
        Builder inheritInheritableThreadLocals(boolean inherit);
        Builder uncaughtExceptionHandler(UncaughtExceptionHandler handler);
        Thread unstarted(Runnable task);
        Thread start(Runnable task);
        ThreadFactory factory();

        interface OfPlatform extends Builder {
            @Override OfPlatform name(String name);
            @Override OfPlatform name(String prefix, long first);
            @Override OfPlatform inheritInheritableThreadLocals(boolean inherit);
            @Override OfPlatform uncaughtExceptionHandler(UncaughtExceptionHandler handler);
            OfPlatform group(ThreadGroup group);
            OfPlatform daemon(boolean on);
            default OfPlatform daemon() { return daemon(true); }
            OfPlatform priority(int priority);
            OfPlatform stackSize(long size);
        }

        interface OfVirtual extends Builder {
            @Override OfVirtual name(String name);
            @Override OfVirtual name(String prefix, long first);
            @Override OfVirtual inheritInheritableThreadLocals(boolean inherit);
            @Override OfVirtual uncaughtExceptionHandler(UncaughtExceptionHandler handler);
        }
    }

    private static volatile UncaughtExceptionHandler defaultHandler;
    /** The thread that the VM began with. */
    static Thread main;
    /** Whether any thread was started. If not, the program ends without loading {@link LiveThreads}. */
    private static boolean hasSpawned;

    private final long tid;
    private final long stackSize;
    /** Keeps the VM's copy of {@link #interrupted} in step. */
    private final Object interruptLock = new Object();
    private volatile String name;
    private volatile int stage;
    private volatile boolean interrupted;
    private volatile boolean daemon;
    private volatile int priority = NORM_PRIORITY;
    private volatile UncaughtExceptionHandler handler;
    private Runnable task;
    /** Null for the main thread, whose group is made when it is asked for. */
    private ThreadGroup group;
    private ClassLoader contextClassLoader;
    private boolean hasOwnClassLoader;
    private ThreadContainer container;
    /** The JDK's {@code ScopedValue} takes {@code Thread.class} to mean that nothing is bound. */
    private Object scopedValueBindings = Thread.class;
    private Object[] scopedValueCache;
    boolean isVirtual;
    /** For a virtual thread: a carrier has taken it, and it was unparked before that. Guarded by the interrupt lock. */
    private boolean isMounted, hasEarlyPermit;
    /** The next virtual thread that waits for a carrier. */
    Thread nextWaiting;
    /** The channel that an interrupt must close. */
    volatile Interruptible blocker;
    /** Frees what the library keeps for this thread outside the heap. */
    Runnable atExit;
    /** This thread's neighbours in the list of {@link LiveThreads}. */
    Thread older, newer;

    // java.util.concurrent finds these by name.
    ThreadLocalMap threadLocals;
    ThreadLocalMap inheritableThreadLocals;
    Object inheritedAccessControlContext;
    volatile Object parkBlocker;
    long threadLocalRandomSeed;
    int threadLocalRandomProbe;
    int threadLocalRandomSecondarySeed;

    private Thread(long id, String name) {
        tid = id;
        stackSize = 0;
        this.name = name;
        stage = ALIVE;
    }

    public Thread() { this(null, null, LiveThreads.nextName()); }

    public Thread(Runnable task) { this(null, task, LiveThreads.nextName()); }

    public Thread(ThreadGroup group, Runnable task) { this(group, task, LiveThreads.nextName()); }

    public Thread(String name) { this(null, null, name); }

    public Thread(ThreadGroup group, String name) { this(group, null, name); }

    public Thread(Runnable task, String name) { this(null, task, name); }

    public Thread(ThreadGroup group, Runnable task, String name) { this(group, task, name, 0); }

    public Thread(ThreadGroup group, Runnable task, String name, long stackSize) {
        this(group, task, name, stackSize, true);
    }

    public Thread(ThreadGroup group, Runnable task, String name, long stackSize, boolean inheritsLocals) {
        Thread parent = currentThread();
        this.name = Objects.requireNonNull(name, "'name' is null");
        this.group = group != null ? group : parent.group();
        this.task = task;
        this.stackSize = Math.max(stackSize, 0);
        tid = MAIN_ID + LiveThreads.nextNumber();
        daemon = parent.daemon;
        priority = Math.min(parent.priority, this.group.getMaxPriority());
        // Only a subclass has to be asked, so that starting a plain thread loads no class loader.
        boolean asksParent = parent.getClass() != Thread.class;
        contextClassLoader = asksParent ? parent.getContextClassLoader() : parent.contextClassLoader;
        hasOwnClassLoader = asksParent || parent.hasOwnClassLoader;
        if (inheritsLocals && parent.inheritableThreadLocals != null) {
            inheritableThreadLocals = parent.inheritableThreadLocals.forChild();
        }
    }

    /** The VM calls this before any other code. */
    static void attach() {
        main = new Thread(MAIN_ID, "main");
        Threads.adopt(main, MAIN_ID);
    }

    public static Thread main$() { return main; }

    /** The VM calls this for a signal, on a new thread that has no {@code Thread} yet. */
    static void exitFromOutside(int status) {
        Thread handler = new Thread(MAIN_ID + LiveThreads.nextNumber(), "Signal handler");
        Threads.adopt(handler, handler.tid);
        Shutdown.exit(status);
    }

    /** The VM calls this when {@code main} has ended. Returns when only daemons are left. */
    static void awaitOthers() {
        if (hasSpawned) {
            main.announceEnd();
            LiveThreads.awaitAllButDaemons();
        }
    }

    /** Hands an exception that ends the main thread to the program's handler, and tells whether there is one. */
    static boolean dispatchUncaught(Throwable thrown) {
        if (main.handler == null && defaultHandler == null) return false;
        main.report(thrown);
        return true;
    }

    private void report(Throwable thrown) {
        try {
            getUncaughtExceptionHandler().uncaughtException(this, thrown);
        } catch (Throwable failure) {
            System.err.println("\nException: " + failure.getClass().getName()
                    + " thrown from the UncaughtExceptionHandler in thread \"" + name + "\"");
        }
    }

    public static native Thread currentThread();

    public static Builder.OfPlatform ofPlatform() { return new ThreadBuilder.Platform(); }

    public static Builder.OfVirtual ofVirtual() { return new ThreadBuilder.Virtual(); }

    public static Thread startVirtualThread(Runnable task) { return ofVirtual().start(task); }

    public void start() { start(null); }

    final synchronized void start(ThreadContainer container) {
        if (stage != NEW) throw new IllegalThreadStateException();
        hasSpawned = true;
        this.container = container;
        LiveThreads.add(this);
        stage = ALIVE;
        try {
            if (container != null) container.add(this);
            if (isVirtual) {
                Carriers.submit(this);
                return;
            }
            synchronized (interruptLock) {
                Threads.spawn(this, tid, stackSize);
                if (interrupted) Threads.setInterrupted(tid, true);
            }
        } catch (Throwable failure) {
            stage = NEW;
            LiveThreads.remove(this);
            if (container != null) container.remove(this);
            throw failure;
        }
    }

    @Override
    public void run() {
        if (task != null) task.run();
    }

    /** The VM calls this before {@link #run} of a virtual thread, which missed what was sent to it while it waited. */
    private void mount() {
        // The carrier's last thread may have left a permit.
        Threads.park(0);
        synchronized (interruptLock) {
            isMounted = true;
            if (interrupted) Threads.setInterrupted(tid, true);
            if (hasEarlyPermit) Threads.unpark(tid);
        }
    }

    final void unparkVirtual() {
        synchronized (interruptLock) {
            hasEarlyPermit = !isMounted;
            Threads.unpark(tid);
        }
    }

    /** The VM calls this after {@link #run}, with what that threw or null. */
    private void exit(Throwable uncaught) {
        try {
            if (uncaught != null) report(uncaught);
            if (atExit != null) atExit.run();
            if (container != null) container.remove(this);
        } finally {
            task = null;
            threadLocals = null;
            inheritableThreadLocals = null;
            handler = null;
            LiveThreads.remove(this);
            announceEnd();
        }
    }

    private synchronized void announceEnd() {
        stage = ENDED;
        notifyAll();
    }

    public final void stop() { throw new UnsupportedOperationException(); }

    public final void suspend() { throw new UnsupportedOperationException(); }

    public final void resume() { throw new UnsupportedOperationException(); }

    @Override
    protected Object clone() throws CloneNotSupportedException { throw new CloneNotSupportedException(); }

    public static void yield() { Threads.yieldProcessor(); }

    public static void onSpinWait() {}

    private static long checkedNanos(long millis, int nanos) {
        if (millis < 0) throw new IllegalArgumentException("timeout value is negative");
        if (nanos < 0 || nanos > 999_999) throw new IllegalArgumentException("nanosecond timeout value out of range");
        return Threads.toNanos(millis, nanos);
    }

    public static void sleep(long millis) throws InterruptedException { sleepNanos(checkedNanos(millis, 0)); }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        sleepNanos(checkedNanos(millis, nanos));
    }

    public static void sleep(Duration time) throws InterruptedException {
        if (!time.isNegative()) sleepNanos(TimeUnit.NANOSECONDS.convert(time));
    }

    private static void sleepNanos(long nanos) throws InterruptedException {
        Threads.sleep(nanos);
        if (interrupted()) throw new InterruptedException("sleep interrupted");
    }

    /** The body of {@link Object#wait}. A thread that is both notified and interrupted returns normally. */
    static void waitOn$(Object lock, long millis, int nanos) throws InterruptedException {
        long timeout = checkedNanos(millis, nanos);
        if (!Threads.holdsLock(lock)) throw new IllegalMonitorStateException("current thread is not owner");
        if (interrupted() || !Threads.await(lock, timeout == 0 ? Threads.FOREVER : timeout) && interrupted()) {
            throw new InterruptedException();
        }
    }

    public static boolean holdsLock(Object lock) { return Threads.holdsLock(Objects.requireNonNull(lock)); }

    public final void join() throws InterruptedException { join(0, 0); }

    public final void join(long millis) throws InterruptedException { join(millis, 0); }

    public final synchronized void join(long millis, int nanos) throws InterruptedException {
        long timeout = checkedNanos(millis, nanos);
        long start = System.nanoTime();
        while (isAlive()) {
            long left = timeout == 0 ? 0 : timeout - (System.nanoTime() - start);
            if (timeout != 0 && left <= 0) return;
            wait(left / 1_000_000, (int) (left % 1_000_000));
        }
    }

    public final boolean join(Duration time) throws InterruptedException {
        long nanos = TimeUnit.NANOSECONDS.convert(time);
        if (stage == NEW) throw new IllegalThreadStateException("Thread not started");
        if (nanos > 0) join(nanos / 1_000_000, (int) (nanos % 1_000_000));
        return stage == ENDED;
    }

    public void interrupt() {
        setInterrupted(true);
        Interruptible channel = blocker;
        if (channel == null) return;
        channel.interrupt(this);
        if (VM.javaVersion() > 21) channel.postInterrupt();
    }

    public boolean isInterrupted() { return interrupted; }

    public static boolean interrupted() {
        Thread current = currentThread();
        if (!current.interrupted) return false;
        current.setInterrupted(false);
        return true;
    }

    private void setInterrupted(boolean on) {
        synchronized (interruptLock) {
            interrupted = on;
            Threads.setInterrupted(tid, on);
        }
    }

    public final boolean isAlive() { return stage == ALIVE; }

    public final boolean isVirtual() { return isVirtual; }

    public State getState() {
        if (stage != ALIVE) return stage == NEW ? State.NEW : State.TERMINATED;
        int activity = Threads.activity(tid);
        if (activity == Threads.RUNNING) return State.RUNNABLE;
        if (activity == Threads.BLOCKED) return State.BLOCKED;
        return activity == Threads.WAITING ? State.WAITING : State.TIMED_WAITING;
    }

    public long getId() { return tid; }

    public final long threadId() { return tid; }

    public final String getName() { return name; }

    public final void setName(String name) { this.name = Objects.requireNonNull(name, "name cannot be null"); }

    public final int getPriority() { return priority; }

    /** The priority is kept, and has no effect on scheduling. */
    public final void setPriority(int priority) {
        if (priority < MIN_PRIORITY || priority > MAX_PRIORITY) throw new IllegalArgumentException();
        if (stage != ENDED && !isVirtual) this.priority = Math.min(priority, group().getMaxPriority());
    }

    public final boolean isDaemon() { return daemon; }

    public final synchronized void setDaemon(boolean on) {
        if (isVirtual && !on) throw new IllegalArgumentException("'false' not legal for virtual threads");
        if (isAlive()) throw new IllegalThreadStateException();
        daemon = on;
    }

    public final ThreadGroup getThreadGroup() { return stage == ENDED ? null : group(); }

    final ThreadGroup group() { return group != null ? group : ThreadGroup.MAIN; }

    public static int activeCount() { return currentThread().group().activeCount(); }

    public static int enumerate(Thread[] threads) { return currentThread().group().enumerate(threads); }

    public final void checkAccess() {}

    public ClassLoader getContextClassLoader() {
        return hasOwnClassLoader ? contextClassLoader : ClassLoader.getSystemClassLoader();
    }

    public void setContextClassLoader(ClassLoader loader) {
        contextClassLoader = loader;
        hasOwnClassLoader = true;
    }

    public static UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() { return defaultHandler; }

    public static void setDefaultUncaughtExceptionHandler(UncaughtExceptionHandler handler) { defaultHandler = handler; }

    public UncaughtExceptionHandler getUncaughtExceptionHandler() {
        UncaughtExceptionHandler own = handler;
        return own != null ? own : getThreadGroup();
    }

    public void setUncaughtExceptionHandler(UncaughtExceptionHandler handler) { this.handler = handler; }

    public StackTraceElement[] getStackTrace() {
        if (this == currentThread()) return new Exception().getStackTrace();
        return isAlive() ? Backtrace.decode(Threads.backtrace(tid)) : new StackTraceElement[0];
    }

    public static Map<Thread, StackTraceElement[]> getAllStackTraces() {
        Map<Thread, StackTraceElement[]> traces = new HashMap<>();
        for (Thread thread : LiveThreads.in(ThreadGroup.SYSTEM, true)) traces.put(thread, thread.getStackTrace());
        return traces;
    }

    // What the JDK's ScopedValue keeps for each thread

    static Object scopedValueBindings() { return currentThread().scopedValueBindings; }

    static void setScopedValueBindings(Object bindings) { currentThread().scopedValueBindings = bindings; }

    static Object[] scopedValueCache() { return currentThread().scopedValueCache; }

    static void setScopedValueCache(Object[] cache) { currentThread().scopedValueCache = cache; }

    /** HotSpot drops the bindings when a stack overflows, and finds them again in the frames. We never drop them. */
    static Object findScopedValueBindings() { return null; }

    static void ensureMaterializedForStackWalk(Object bindings) {}

    public static void dumpStack() { new Exception("Stack trace").printStackTrace(); }

    @Override
    public String toString() {
        if (isVirtual) return "VirtualThread[#" + tid + (name.isEmpty() ? "" : "," + name) + "]";
        ThreadGroup group = getThreadGroup();
        return "Thread[#" + tid + "," + name + "," + priority + "," + (group == null ? "" : group.getName()) + "]";
    }
}
