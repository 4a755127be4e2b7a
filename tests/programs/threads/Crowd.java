/**
 * 32 threads allocate, lock, throw, race on references, and load classes that break what compiled code has assumed.
 * The argument is the number of steps of each.
 */
public class Crowd {
    static final int THREADS = 32;

    abstract static class Shape {
        abstract int area(int side);
    }

    static class Line extends Shape {
        int area(int side) { return side; }
    }

    static class Square extends Line {
        int area(int side) { return side * side; }
    }

    static class Table extends Shape {
        static final int[] AREAS = new int[100];

        static {
            for (int i = 0; i < AREAS.length; i++) AREAS[i] = 3 * i;
        }

        int area(int side) { return AREAS[side]; }
    }

    static class Broken extends Square {
        int area(int side) { return 100 / (side % 4); }
    }

    record Node(int value, Node next) {}

    static final class Account {
        long balance;
        Node history;
    }

    static final Account[] ACCOUNTS = new Account[4];
    static final Object[] RACY = new Object[64];
    static int waiting;

    static Shape shape(int stage) {
        return stage == 0 ? new Line() : stage == 1 ? new Square() : stage == 2 ? new Table() : new Broken();
    }

    static int deposit(Account account, Shape shape, int side) {
        synchronized (account) {
            int area = shape.area(side);
            account.balance += area;
            account.history = new Node(area, account.history);
            return area;
        }
    }

    static long work(int id, int steps) {
        long sum = 0;
        for (int step = 0; step < steps; step++) {
            Node pair = new Node(step, new Node(id, null));
            try {
                sum += deposit(ACCOUNTS[(id + step) % 4], shape(4 * step / steps), (id * step) % 110);
            } catch (ArithmeticException | ArrayIndexOutOfBoundsException expected) {
                sum -= pair.next.value;
            }
            RACY[(id + step) % 64] = step % 3 == 0 ? pair : new long[step % 50];
            if (step % 16 == 0) System.arraycopy(RACY, 0, RACY, 1 + id % 8, 50);
            if (RACY[step % 64] instanceof Node node) {
                synchronized (node) {
                    if (node.next.value >= THREADS || System.identityHashCode(node) == 0) throw new AssertionError();
                }
            }
        }
        return sum;
    }

    static synchronized void meet() {
        waiting++;
        Crowd.class.notifyAll();
        try {
            while (waiting < THREADS) Crowd.class.wait();
        } catch (InterruptedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int steps = args.length > 0 ? Integer.parseInt(args[0]) : 400;
        for (int i = 0; i < ACCOUNTS.length; i++) ACCOUNTS[i] = new Account();
        long[] sums = new long[THREADS];
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int id = i;
            threads[i] = new Thread(() -> {
                meet();
                sums[id] = work(id, steps);
            });
            threads[i].start();
        }
        long digest = 0;
        for (int i = 0; i < THREADS; i++) {
            threads[i].join();
            digest = 31 * digest + sums[i];
        }
        System.out.println(digest);
        for (Account account : ACCOUNTS) {
            long recorded = 0;
            for (Node node = account.history; node != null; node = node.next) recorded += node.value;
            System.out.println(account.balance + " " + recorded);
        }
    }
}
