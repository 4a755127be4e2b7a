/** Starting, joining, interrupting, thread locals, groups, handlers, and the end of the program. */
public class Lifecycle {
    interface Action {
        void run() throws Exception;
    }

    static void attempt(String what, Action action) {
        try {
            action.run();
            System.out.println(what + ": returned");
        } catch (Exception thrown) {
            System.out.println(what + ": " + thrown);
        }
    }

    static Thread start(String what, Action action) {
        Thread thread = new Thread(() -> attempt(what, action));
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    static void states() throws Exception {
        Object lock = new Object();
        Thread thread = new Thread(() -> attempt("waiter", () -> {
            synchronized (lock) {
                synchronized (lock) {
                    lock.wait();
                }
                System.out.println("still held: " + Thread.holdsLock(lock));
            }
            Thread.sleep(Long.MAX_VALUE);
        }));
        System.out.println(thread.getName() + " " + thread.getState() + " " + thread.isAlive());
        synchronized (lock) {
            thread.start();
            await(thread, Thread.State.BLOCKED);
        }
        await(thread, Thread.State.WAITING);
        attempt("second start", thread::start);
        attempt("late daemon", () -> thread.setDaemon(true));
        synchronized (lock) {
            lock.notify();
            System.out.println("notified: " + thread.getState());
        }
        await(thread, Thread.State.TIMED_WAITING);
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (frame.getClassName().equals("Lifecycle")) System.out.println("  at line " + frame.getLineNumber());
        }
        thread.join(1);
        thread.interrupt();
        thread.join();
        System.out.println(thread.getState() + " " + thread.getThreadGroup() + " " + thread.getStackTrace().length);
    }

    static void interrupts() throws Exception {
        Object lock = new Object();
        attempt("wait without the lock", lock::wait);
        attempt("notify without the lock", lock::notifyAll);
        attempt("negative sleep", () -> Thread.sleep(-1));
        attempt("too many nanoseconds", () -> Thread.sleep(0, 1_000_000));
        Thread.currentThread().interrupt();
        attempt("sleep of nothing", () -> Thread.sleep(0));
        System.out.println("cleared: " + !Thread.interrupted());
        synchronized (lock) {
            attempt("timed wait", () -> lock.wait(0, 1));
        }

        Thread early = new Thread(() -> attempt("interrupted before its start", () -> Thread.sleep(Long.MAX_VALUE)));
        early.interrupt();
        early.start();
        early.join();
        Thread joiner = start("joining itself", () -> Thread.currentThread().join());
        await(joiner, Thread.State.WAITING);
        joiner.interrupt();
        joiner.join();
    }

    static void locals() throws Exception {
        ThreadLocal<String> plain = ThreadLocal.withInitial(() -> "initial");
        ThreadLocal<Integer> depth = new InheritableThreadLocal<>() {
            @Override
            protected Integer childValue(Integer parent) { return parent + 1; }
        };
        plain.set(null);
        depth.set(1);
        start("child", () -> System.out.println(plain.get() + " " + depth.get())).join();
        System.out.println(plain.get() + " " + depth.get());
        plain.remove();
        for (int i = 0; i < 2000; i++) new ThreadLocal<int[]>().set(new int[100]);
        System.out.println(plain.get());
    }

    static void handlers() throws Exception {
        Runnable failing = () -> {
            throw new IllegalStateException("boom");
        };
        ThreadGroup group = new ThreadGroup("workers") {
            @Override
            public void uncaughtException(Thread thread, Throwable thrown) {
                StackTraceElement[] trace = thrown.getStackTrace();
                System.out.println("group of " + activeCount() + ", from " + trace[trace.length - 1].getMethodName());
                super.uncaughtException(thread, thrown);
            }
        };
        group.setMaxPriority(3);
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> System.out.println("default: " + thrown));
        Thread inGroup = new Thread(group, failing, "worker");
        System.out.println(inGroup.getPriority() + " " + group.getParent().getName());
        inGroup.start();
        inGroup.join();
        Thread own = new Thread(failing);
        own.setUncaughtExceptionHandler((thread, thrown) -> System.out.println("own: " + thrown.getMessage()));
        own.start();
        own.join();
    }

    static int depth(int left) { return left == 0 ? 0 : 1 + depth(left - 1); }

    public static void main(String[] args) throws Exception {
        states();
        interrupts();
        locals();
        handlers();
        Thread deep = new Thread(null, () -> System.out.println(depth(300_000)), "deep", 1 << 28);
        deep.start();
        deep.join();

        Thread spinner = new Thread(() -> {
            while (true) {}
        });
        spinner.setDaemon(true);
        spinner.start();
        start("outliving main", Thread.currentThread()::join);
    }
}
