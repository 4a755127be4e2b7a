import java.util.concurrent.locks.LockSupport;

/** Threads that only the VM can stop, for tests/suite/threads.rs. */
public class Stubborn {
    interface Action {
        void run() throws Exception;
    }

    static void forever(Action action) {
        new Thread(() -> {
            while (true) {
                try {
                    action.run();
                } catch (Throwable ignored) {
                    System.out.println("caught");
                }
            }
        }).start();
    }

    static class NeverReady {
        static {
            hang();
        }
    }

    static void hang() {
        while (true) LockSupport.park();
    }

    static synchronized void spinLocked() {
        while (true) {}
    }

    /** Leaves a thread in each state in which one can be for long. */
    static void occupy() {
        forever(Stubborn::spinLocked);
        forever(Stubborn::spinLocked);
        forever(NeverReady::new);
        forever(NeverReady::new);
        forever(() -> Thread.sleep(Long.MAX_VALUE));
        forever(() -> Thread.currentThread().join());
        forever(System::gc);
    }

    static void multiply() throws InterruptedException {
        Thread[] threads = new Thread[10_000];
        int count = 0;
        try {
            for (; ; count++) (threads[count] = new Thread(LockSupport::park)).start();
        } catch (OutOfMemoryError error) {
            System.out.println(error.getMessage());
        }
        for (int i = 0; i < count; i++) threads[i].interrupt();
        for (int i = 0; i < count; i++) threads[i].join();
        Thread more = new Thread(() -> System.out.println("recovered"));
        more.start();
    }

    static void exhaust() {
        for (int i = 0; i < 4; i++) {
            new Thread(() -> {
                synchronized (Stubborn.class) {
                    // The main thread holds this until it has started all four.
                }
                try {
                    for (Object[] list = null; ; ) list = new Object[] {list, new long[100]};
                } catch (OutOfMemoryError expected) {
                    synchronized (Stubborn.class) {
                        exhausted++;
                        Stubborn.class.notify();
                    }
                }
            }).start();
        }
    }

    static int exhausted;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "occupy" -> occupy();
            case "exit" -> {
                occupy();
                forever(() -> System.exit(7));
                hang();
            }
            case "multiply" -> multiply();
            default -> {
                synchronized (Stubborn.class) {
                    exhaust();
                    while (exhausted < 4) Stubborn.class.wait();
                }
                System.out.println("all four ran out");
            }
        }
    }
}
