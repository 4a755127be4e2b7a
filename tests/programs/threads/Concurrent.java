import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** The JDK's java.util.concurrent. */
public class Concurrent {
    static final int THREADS = 4, ROUNDS = 500;

    interface Step {
        void run(int round) throws Exception;
    }

    static ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    static int guarded;
    volatile int updated;

    static void together(Step step) throws Exception {
        Callable<Void> task = () -> {
            for (int round = 0; round < ROUNDS; round++) step.run(round);
            return null;
        };
        for (Future<Void> done : pool.invokeAll(Collections.nCopies(THREADS, task))) done.get();
    }

    static void locks() throws Exception {
        for (Lock lock : List.of(new ReentrantLock(), new ReentrantLock(true),
                new ReentrantReadWriteLock().writeLock(), new StampedLock().asWriteLock())) {
            together(round -> {
                lock.lock();
                guarded++;
                lock.unlock();
            });
        }
        Semaphore permit = new Semaphore(1);
        CyclicBarrier barrier = new CyclicBarrier(THREADS);
        Phaser phaser = new Phaser(THREADS);
        together(round -> {
            permit.acquire();
            guarded++;
            permit.release();
            if (round % 50 == 0) barrier.await();
            if (round % 50 == 1) phaser.arriveAndAwaitAdvance();
        });
        System.out.println(guarded + " " + phaser.getPhase() + " " + new CountDownLatch(1).await(1, TimeUnit.MILLISECONDS));
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        LockSupport.parkUntil(0);
    }

    static void atomics() throws Exception {
        var sum = new AtomicLong();
        var adder = new LongAdder();
        var cells = new AtomicIntegerArray(2);
        var list = new AtomicReference<>(List.of(0));
        var flag = new AtomicBoolean();
        var holder = new Concurrent();
        var updater = AtomicIntegerFieldUpdater.newUpdater(Concurrent.class, "updated");
        var counts = new ConcurrentHashMap<Integer, Integer>();
        var sorted = new ConcurrentSkipListSet<Integer>();
        together(round -> {
            sum.addAndGet(round);
            adder.increment();
            cells.incrementAndGet(round % 2);
            list.updateAndGet(old -> List.of(old.get(0) + 1));
            flag.compareAndSet(false, ThreadLocalRandom.current().nextInt(1) == 0);
            updater.incrementAndGet(holder);
            counts.merge(round, 1, Integer::sum);
            sorted.add(round);
        });
        System.out.println(List.of(sum, adder, cells, list, flag, holder.updated, Set.copyOf(counts.values()), sorted.last()));
    }

    static void queues() throws Exception {
        for (BlockingQueue<Integer> queue : List.<BlockingQueue<Integer>>of(new ArrayBlockingQueue<>(2),
                new LinkedBlockingQueue<>(), new LinkedBlockingDeque<>(3), new SynchronousQueue<>(),
                new LinkedTransferQueue<>(), new PriorityBlockingQueue<>())) {
            Future<?> producer = pool.submit(() -> {
                for (int i = 0; i < 100; i++) queue.put(i);
                return null;
            });
            int sum = 0;
            for (int i = 0; i < 100; i++) sum += queue.take();
            System.out.println(sum + " " + producer.get() + " " + queue.poll(1, TimeUnit.MILLISECONDS));
        }
        var exchanger = new Exchanger<String>();
        Future<String> other = pool.submit(() -> exchanger.exchange("left"));
        System.out.println(exchanger.exchange("right") + " " + other.get());
    }

    static void futures() throws Exception {
        System.out.println(CompletableFuture.supplyAsync(() -> 6)
                .thenCombineAsync(CompletableFuture.supplyAsync(() -> 7, pool), (a, b) -> a * b)
                .thenApply(product -> product / (product - 42))
                .exceptionally(thrown -> thrown.getCause().getMessage().length())
                .get());
        System.out.println(new CompletableFuture<String>().completeOnTimeout("late", 1, TimeUnit.MILLISECONDS).join());
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        System.out.println(timer.schedule(() -> "rang", 2, TimeUnit.MILLISECONDS).get());
        timer.shutdown();
        ExecutorService single = Executors.newSingleThreadExecutor();
        CountDownLatch started = new CountDownLatch(1);
        Future<?> endless = single.submit(() -> {
            started.countDown();
            return new SynchronousQueue<>().take();
        });
        started.await();
        single.shutdownNow();
        try {
            endless.get();
        } catch (ExecutionException failure) {
            System.out.println(failure.getCause());
        }
    }

    static class Fibonacci extends RecursiveTask<Integer> {
        final int n;

        Fibonacci(int n) { this.n = n; }

        @Override
        protected Integer compute() {
            if (n < 2) return n;
            ForkJoinTask<Integer> first = new Fibonacci(n - 1).fork();
            return new Fibonacci(n - 2).compute() + first.join();
        }
    }

    public static void main(String[] args) throws Exception {
        try {
            locks();
            atomics();
            queues();
            futures();
        } finally {
            pool.shutdown();
        }
        System.out.println(pool.awaitTermination(1, TimeUnit.DAYS));
        System.out.println(new ForkJoinPool(3).invoke(new Fibonacci(16)));
        Map<Integer, Integer> sums = IntStream.range(0, 5000).parallel().boxed()
                .collect(Collectors.groupingBy(i -> i % 3, TreeMap::new, Collectors.summingInt(i -> i)));
        System.out.println(sums);
    }
}
