import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** One thread initializes a class; the others wait for it, and share its outcome. */
public class Initialization {
    static final AtomicInteger runs = new AtomicInteger();
    static CountDownLatch arrived;

    static int slowly(int value) {
        runs.incrementAndGet();
        try {
            arrived.await();
            Thread.sleep(20);
        } catch (InterruptedException impossible) {
            throw new AssertionError(impossible);
        }
        return 42 / value;
    }

    static class Slow {
        static int first = slowly(1), second = first + 1;
    }

    static class Failing {
        static int value = slowly(0);
    }

    static void race(java.util.function.IntSupplier read) throws Exception {
        String[] seen = new String[6];
        Thread[] threads = new Thread[seen.length];
        arrived = new CountDownLatch(seen.length);
        for (int i = 0; i < threads.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                arrived.countDown();
                try {
                    seen[index] = "" + read.getAsInt();
                } catch (LinkageError error) {
                    seen[index] = error.getClass().getSimpleName();
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        java.util.Arrays.sort(seen);
        System.out.println(runs + " " + String.join(" ", seen));
    }

    public static void main(String[] args) throws Exception {
        race(() -> Slow.second);
        race(() -> Failing.value);
    }
}
