import java.time.Duration;
import java.util.concurrent.*;

/** The threads of Java 21: builders, and virtual threads. */
public class Builders {
    public static void main(String[] args) throws Exception {
        ThreadFactory factory = Thread.ofPlatform().name("worker-", 7).daemon().priority(2).factory();
        factory.newThread(() -> {});
        Thread second = factory.newThread(() -> {});
        System.out.println(second.getName() + " " + second.isDaemon() + " " + second.getPriority());

        Thread virtual = Thread.startVirtualThread(() -> System.out.println(Thread.currentThread().isVirtual()));
        System.out.println(virtual.join(Duration.ofDays(1)) + " '" + virtual.getName() + "' " + virtual.isDaemon());

        CountDownLatch all = new CountDownLatch(20);
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 20; i++) {
                executor.submit(() -> {
                    Thread.sleep(Duration.ofMillis(1));
                    all.countDown();
                    all.await();
                    return null;
                });
            }
        }
        System.out.println(all.getCount());
    }
}
