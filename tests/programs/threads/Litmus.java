/**
 * Counts the outcomes that Java's memory model forbids. In each test two threads start together at opposite
 * ends of a row of fresh cells, so that they cross somewhere. The argument is the number of sweeps.
 */
public class Litmus {
    static final int CELLS = 500;

    static final class Cell {
        volatile int x, y;
        int data, first, second;
        Frozen published;
    }

    static final class Frozen {
        final int[] values;

        Frozen(int value) { values = new int[] {value}; }
    }

    abstract static class Test {
        private volatile Cell[] cells;
        private volatile int offered, begun, finished;
        private int warmth;

        abstract void first(Cell[] cells);

        abstract void second(Cell[] cells);

        abstract boolean isForbidden(Cell cell);

        /** Yields only after long enough for the other thread to arrive, if that is on a processor. */
        private static void pause(int spins) {
            if (spins > 50_000) Thread.yield();
        }

        final void run(String name, int sweeps) throws InterruptedException {
            Thread other = new Thread(() -> {
                for (int sweep = 1; sweep <= sweeps; sweep++) {
                    for (int spins = 0; offered != sweep; spins++) pause(spins);
                    Cell[] row = cells, reversed = new Cell[CELLS];
                    for (int i = 0; i < CELLS; i++) reversed[i] = row[CELLS - 1 - i];
                    // Both threads then have every cell in their caches.
                    for (Cell cell : reversed) warmth += cell.data;
                    begun = sweep;
                    second(reversed);
                    finished = sweep;
                }
            });
            other.start();
            long forbidden = 0;
            for (int sweep = 1; sweep <= sweeps; sweep++) {
                Cell[] fresh = new Cell[CELLS];
                for (int i = 0; i < CELLS; i++) fresh[i] = new Cell();
                cells = fresh;
                offered = sweep;
                for (int spins = 0; begun != sweep; spins++) pause(spins);
                first(fresh);
                for (int spins = 0; finished != sweep; spins++) pause(spins);
                for (Cell cell : fresh) forbidden += isForbidden(cell) ? 1 : 0;
            }
            other.join();
            System.out.println(name + ": " + forbidden + " forbidden");
        }
    }

    /** The read before the flag tempts a compiler to reuse its value after the flag. */
    static final class MessagePassing extends Test {
        void first(Cell[] cells) {
            for (Cell cell : cells) {
                cell.data = 1;
                cell.x = 1;
            }
        }

        void second(Cell[] cells) {
            for (Cell cell : cells) {
                int early = cell.data;
                int flag = cell.x;
                int late = cell.data;
                cell.first = flag;
                cell.second = late + 2 * early;
            }
        }

        boolean isForbidden(Cell cell) { return cell.first == 1 && cell.second % 2 == 0; }
    }

    static final class StoreBuffering extends Test {
        void first(Cell[] cells) {
            for (Cell cell : cells) {
                cell.x = 1;
                cell.first = cell.y;
            }
        }

        void second(Cell[] cells) {
            for (Cell cell : cells) {
                cell.y = 1;
                cell.second = cell.x;
            }
        }

        boolean isForbidden(Cell cell) { return cell.first == 0 && cell.second == 0; }
    }

    static final class FinalFields extends Test {
        void first(Cell[] cells) {
            for (Cell cell : cells) cell.published = new Frozen(1);
        }

        void second(Cell[] cells) {
            for (Cell cell : cells) {
                Frozen seen = cell.published;
                cell.second = seen == null ? -1 : seen.values == null ? 0 : seen.values[0];
            }
        }

        boolean isForbidden(Cell cell) { return cell.second == 0; }
    }

    static final class LockedCounters extends Test {
        void first(Cell[] cells) {
            for (Cell cell : cells) {
                synchronized (cell) {
                    cell.data++;
                }
            }
        }

        void second(Cell[] cells) { first(cells); }

        boolean isForbidden(Cell cell) { return cell.data != 2; }
    }

    /** A spin whose read has left its loop gives up, after far longer than the flag takes to arrive. */
    static boolean sees(Cell cell, long patience) {
        while (cell.x == 0 && patience > 0) patience--;
        return patience > 0;
    }

    static void spin() throws InterruptedException {
        Cell set = new Cell();
        set.x = 1;
        for (int i = 0; i < 2000; i++) sees(i % 2 == 0 ? set : new Cell(), 100);
        int forbidden = 0;
        for (int round = 0; round < 5 && forbidden == 0; round++) {
            Cell cell = new Cell();
            Thread spinner = new Thread(() -> cell.data = sees(cell, 20_000_000_000L) ? 1 : 0);
            spinner.start();
            Thread.sleep(20);
            cell.x = 1;
            spinner.join();
            forbidden += 1 - cell.data;
        }
        System.out.println("spin on a flag: " + forbidden + " forbidden");
    }

    public static void main(String[] args) throws InterruptedException {
        int sweeps = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        spin();
        new MessagePassing().run("message passing", sweeps);
        new StoreBuffering().run("store buffering", sweeps);
        new FinalFields().run("final fields", sweeps);
        new LockedCounters().run("counters under a lock", sweeps);
    }
}
