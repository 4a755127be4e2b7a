/** Objects that a merge cannot keep virtual: of several classes, under swapped names, and locked or indexed after a rare escape. */
public class MixedMerges {
    abstract static class Phase {
        final int since;

        Phase(int since) { this.since = since; }
    }

    static final class Resting extends Phase {
        Resting(int since) { super(since); }
    }

    static final class Rising extends Phase {
        final long height;

        Rising(int since, long height) {
            super(since);
            this.height = height;
        }
    }

    static final class Falling extends Phase {
        int speed;

        Falling(int since) { super(since); }
    }

    static final class Jar {
        int level;
        Jar overflow;

        Jar(int level) { this.level = level; }

        synchronized int pour(int amount) { return level += amount; }
    }

    /** It is allocated before what it holds. */
    static final class Follower {
        final Phase phase;

        Follower(Phase phase) { this.phase = phase; }
    }

    static Object kept;

    static int next(int seed) { return seed * 1103515245 + 12345; }

    static boolean isRare(int seed) { return seed >>> 23 == 0; }

    public static long phases(int seed) {
        Phase phase = new Resting(0);
        long sum = 0;
        for (int time = 0; time < 40; time++) {
            seed = next(seed);
            if (phase instanceof Rising rising) {
                phase = seed < 0 ? new Rising(rising.since, rising.height + time) : new Falling(time);
                sum += rising.height;
            } else if (phase instanceof Falling falling) {
                if (++falling.speed > 2) phase = new Resting(time);
            } else if (seed < 0) {
                phase = new Rising(time, 1);
            }
            if (isRare(seed)) kept = phase;
            sum = sum * 3 + phase.since;
        }
        return kept == phase ? -sum : sum;
    }

    public static long swapped(int seed) {
        Jar left = new Jar(100), right = new Jar(7);
        left.overflow = right;
        right.overflow = left;
        Jar from = seed < 0 ? left : right, to = from.overflow;
        for (int turn = seed >>> 12 & 7; turn > 0; turn--) {
            to.level += from.level / 3;
            from.level -= turn;
            from = to;
            to = to.overflow;
        }
        if (isRare(seed)) kept = to;
        return (from == left ? 1000L : 2000L) * left.level + right.level;
    }

    public static long locked(int seed) {
        Jar jar = new Jar(seed & 255);
        synchronized (jar) {
            if (isRare(seed)) kept = jar;
            jar.pour(3);
            if (kept instanceof Jar other) other.level++;
            return jar.pour(4);
        }
    }

    public static long indexed(int seed) {
        int[] digits = {seed & 7, seed >> 3 & 7, seed >> 6 & 7};
        if (isRare(seed)) kept = digits;
        digits[seed >>> 31]++;
        if (kept instanceof int[] others) others[2] += 100;
        return digits[0] * 10_000L + digits[1] * 100 + digits[2];
    }

    public static long held(int seed) {
        Follower follower = new Follower(seed < 0 ? new Falling(seed & 15) : landed(seed));
        long sum = 0;
        for (int step = seed >>> 8 & 3; step >= 0; step--) {
            sum += follower.phase instanceof Falling falling ? falling.speed += 2 : follower.phase.since;
        }
        return sum;
    }

    static Phase landed(int seed) { return (seed & 1024) == 0 ? new Resting(seed & 31) : new Rising(seed & 63, 2); }

    /** A division fails now and then. */
    public static long failing(int seed) {
        Phase phase = new Resting(1);
        try {
            for (int time = 0; time < 9; time++) {
                seed = next(seed);
                phase = phase instanceof Resting ? new Falling(phase.since + 512 / (seed >>> 23)) : new Resting(time);
            }
        } catch (ArithmeticException expected) {
            kept = phase;
        }
        return phase instanceof Falling ? phase.since : -phase.since;
    }

    static final class Shelf {
        Jar jar;
    }

    /** The shelf fits at the merge and its jar does not. A link is cut by way of the shelf. */
    public static long shelved(int seed) {
        Jar left = new Jar(3), right = new Jar(5), chosen;
        left.overflow = right.overflow = right;
        Shelf shelf = new Shelf();
        if (seed < 0) shelf.jar = chosen = left;
        else shelf.jar = chosen = right;
        chosen.level += seed >>> 20;
        shelf.jar.overflow = null;
        return chosen.overflow != null ? -1 : 7L * left.level + right.level;
    }

    /** The same, by way of a shelf that has escaped. */
    public static long lent(int seed) {
        Jar left = new Jar(3), right = new Jar(5), chosen;
        left.overflow = right.overflow = right;
        Shelf shelf = new Shelf();
        shelf.jar = left;
        chosen = seed < 0 ? left : right;
        chosen.level += seed >>> 20;
        if (isRare(seed << 1)) {
            kept = shelf;
            Thread.yield();
            ((Shelf) kept).jar.overflow = null;
            if (left.overflow != null) return -1;
        }
        return 7L * left.level + right.level;
    }

    public static void main(String[] args) {
        long[] sums = new long[8];
        for (int round = 0, seed = 1; round < 6000; round++) {
            seed = next(seed);
            long[] results = {
                phases(seed), swapped(seed), locked(seed), indexed(seed), held(seed), failing(seed), shelved(seed), lent(seed)
            };
            for (int index = 0; index < sums.length; index++) sums[index] = sums[index] * 31 + results[index];
        }
        for (long sum : sums) System.out.println(sum);
    }
}
