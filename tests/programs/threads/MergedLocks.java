/** Nested and neighbouring sections on one lock, which compiled code takes only once, with exits in the middle. */
public class MergedLocks {
    static final int TURNS = 60_000;
    int count;
    boolean wasHeld;
    volatile boolean isReleased;

    synchronized void add(int amount) { count += amount; }

    synchronized void addTwice(int divisor) {
        add(1);
        synchronized (this) {
            count += 1 / divisor;
        }
    }

    void addAround(int turn) {
        add(1);
        if (turn == TURNS - 5) wasHeld |= Thread.holdsLock(this);
        add(1);
    }

    /** The other thread needs the lock to let this one go on. */
    void awaitRelease() {
        add(0);
        while (!isReleased) Thread.onSpinWait();
        add(0);
    }

    synchronized void descend(int depth) {
        if (depth > 0) descend(depth - 1);
        count++;
    }

    void work() {
        for (int turn = 0; turn < TURNS; turn++) {
            addAround(turn);
            try {
                addTwice(turn == TURNS - 9 ? 0 : 1);
            } catch (ArithmeticException e) {
                wasHeld |= Thread.holdsLock(this);
            }
        }
        for (int turn = 0; turn < TURNS + 1; turn++) add(1);
        for (int turn = 0; turn < 30; turn++) descend(300);
        wasHeld |= Thread.holdsLock(this);
    }

    public static void main(String[] args) throws InterruptedException {
        MergedLocks shared = new MergedLocks(), alone = new MergedLocks();
        alone.work();
        Thread other = new Thread(() -> {
            shared.work();
            shared.isReleased = true;
        });
        other.start();
        shared.work();
        shared.awaitRelease();
        other.join();
        System.out.println(alone.count + " " + alone.wasHeld + " " + shared.count + " " + shared.wasHeld);
    }
}
