/** Deep recursion works, runaway recursion can be caught, and a stack trace does not depend on the tier. */
public class Depth {
    static long sum(int n) { return n == 0 ? 0 : n + sum(n - 1); }

    static int unwound;

    static int runAway(Object lock, int n) {
        synchronized (lock) {
            try {
                return runAway(lock, n + 1) + 1;
            } finally {
                unwound++;
            }
        }
    }

    /** More arguments of each kind than registers can pass. */
    static double spread(int a, long b, float c, double d, String e, int f, long g, String h, double i, double j,
            float k, double l, double m, double n, float o, double p, int left) {
        if (left == 0) return a + b + c + d + e.length() + f + g + h.length() + i + j + k + l + m + n + o + p;
        return spread(f, g + 1, k, i, h, a, b, e + left % 2, j, l, o, m, n, p, c, d + 0.5, left - 1);
    }

    static int pick(int[] values, int index) { return values[index]; }

    static int twice(int[] values, int index) {
        return 2 * pick(values, index);
    }

    public static void main(String[] args) {
        System.out.println(sum(8000));
        Object lock = new Object();
        for (int round = 0; round < 3; round++) {
            unwound = 0;
            try {
                runAway(lock, 0);
            } catch (StackOverflowError e) {
                System.out.println((unwound > 2000) + " " + e.getStackTrace().length + " " + Thread.holdsLock(lock));
            }
        }
        System.out.println(spread(1, 2, 3, 4, "five", 6, 7, "eight", 9, 10, 11, 12, 13, 14, 15, 16, 301));
        int[] values = new int[50_000];
        int total = 0;
        try {
            for (int i = 0; ; i++) total += twice(values, i) + 1;
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(total + " " + e.getMessage());
            for (StackTraceElement frame : e.getStackTrace()) System.out.println(frame);
        }
    }
}
