import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/** Threads that outlive the calls of a batch, for tests/suite/process.rs. */
public class Pools {
    static final ExecutorService POOL = Executors.newSingleThreadExecutor();
    static Thread stubborn;

    static synchronized int locked() { return 1; }

    /** Gives 1 + 2 + 3 if each pool has a worker, and the class's lock is free. */
    static int useAll() throws Exception {
        var delayed = new CompletableFuture<Integer>().completeOnTimeout(2, 1, TimeUnit.MILLISECONDS);
        var common = new ArrayBlockingQueue<Integer>(1);
        ForkJoinPool.commonPool().execute(() -> common.add(3));
        return POOL.submit(Pools::locked).get() + delayed.get() + common.take();
    }

    static void spin() {
        while (true) {}
    }

    static synchronized void spinLocked() { spin(); }

    static void spinInPool() throws Exception { POOL.submit(Pools::spin).get(); }

    static void exit() { System.exit(3); }

    static void exitInPool() throws Exception { POOL.submit(Pools::exit).get(); }

    static void spinStubbornly() {
        stubborn = new Thread(() -> {
            while (true) {
                try {
                    spin();
                } catch (Throwable ignored) {
                    // Only the VM can end this.
                }
            }
        });
        stubborn.start();
        spin();
    }

    static boolean joinStubborn() throws InterruptedException {
        stubborn.join();
        return stubborn.isAlive();
    }
}
