/** Expressions whose operands stay on the JVM's stack while the locals that they came from change. */
public class StackShapes {
    int count;
    long wide;
    static boolean[][] flags = new boolean[2][2];

    static int one() { return 1; }

    static long many(int a, long b, int c, long d) { return ((a * 100 + b) * 100 + c) * 100 + d; }

    static int extreme(int key) {
        switch (key) {
            case Integer.MAX_VALUE - 2: return 1;
            case Integer.MAX_VALUE - 1: return 2;
            case Integer.MAX_VALUE: return 3;
            default: return 4;
        }
    }

    synchronized int locked(int divisor) { return Thread.holdsLock(this) ? 10 / divisor : -1; }

    public static void main(String[] args) {
        int i = one();
        long j = i + 1;
        System.out.println(many(i++, j++, i = i * 5, j = j * j) + " " + (i + (i = 3) + i) + " " + (i - (i > 0 ? i++ : 0) + i));
        StackShapes s = new StackShapes();
        long[] longs = {5, 6};
        int[] ints = {7, 8};
        System.out.println(many(s.count += 2, s.wide++, ints[i = 0]++, longs[one()] <<= 2) + " " + (ints[1] = s.count = i + 9) + " " + (longs[0] = s.wide = j));
        System.out.println((7 - i) + " " + (i - -32768) + " " + (1 << i + 33) + " " + (-8 >>> one()) + " " + (i + 9 >> 33) + " " + 100 / (i + 3));

        boolean[] row = args.length == 0 ? flags[1] : null;
        byte[] bytes = {1, -2, 3, 4, 5, 6, 7, 8, 9, -128, (byte) i};
        row[1] ^= bytes[1] < 0;
        double[] table = {0.5, 1, 2, 3, 4, 5, 6, 7, 8, -0.0};
        System.out.println(flags[1][1] + " " + bytes[9] + " " + bytes.length + " " + table[0] + table[9]);
        String[][][] cube = new String[2][one()][];
        System.out.println(cube[1].length + " " + cube[1][0] + " " + (cube[0] != cube[1]));
        try {
            System.out.println(new int[0][-one()].length);
        } catch (NegativeArraySizeException e) {
            System.out.println(e.getMessage());
        }

        int kept = 1;
        try {
            kept = s.locked(i);
        } catch (ArithmeticException e) {
            System.out.println(kept + " " + Thread.holdsLock(s) + " " + s.locked(2) + " " + e.getStackTrace()[0].getLineNumber());
        }
        System.out.println(extreme(Integer.MAX_VALUE) + " " + extreme(Integer.MIN_VALUE));
    }
}
