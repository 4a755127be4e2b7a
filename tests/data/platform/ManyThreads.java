import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** More virtual threads than there are carriers. */
public class ManyThreads {
    public static void main(String[] args) throws Exception {
        AtomicLong sum = new AtomicLong();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 100_000; i++) {
                int number = i;
                executor.submit(() -> {
                    if (number % 50 == 0) Thread.sleep(1);
                    return sum.addAndGet(Thread.currentThread().isVirtual() ? number : 0);
                });
            }
        }
        for (int i = 0; i < 200; i++) {
            Thread parked = Thread.startVirtualThread(LockSupport::park),
                    sleeper = Thread.startVirtualThread(LockSupport::park);
            LockSupport.unpark(parked);
            sleeper.interrupt();
            parked.join();
            sleeper.join();
        }
        System.out.println(sum);
    }
}
