import java.util.Arrays;
import java.util.function.IntConsumer;

/** Each loop's comment is what its remark must say. Each runs on many lengths, offsets and overlaps. */
public class VectorLoops {
    static final int LENGTH = 200;
    static final byte[] B = new byte[LENGTH], B2 = new byte[LENGTH];
    static final char[] C = new char[LENGTH];
    static final short[] S = new short[LENGTH];
    static final int[] I = new int[LENGTH], I2 = new int[LENGTH];
    static final long[] L = new long[LENGTH];
    static final float[] F = new float[LENGTH];
    static final double[] D = new double[LENGTH], D2 = new double[LENGTH];
    static final boolean[] Z = new boolean[LENGTH];
    static final double[] EDGES = {0.0, -0.0, Double.NaN, 1e300, -1e300, 2147483648.5, -2147483649.0, 0.5, -1.5, 2.5};

    int position, total;
    static long digest;

    static void add(byte[] to, byte[] from, int shift, int n) {
        for (int i = 20; i < n; i++) to[i] += from[i + shift]; // vectorized
    }

    static void average(byte[] to, byte[] from, int n) {
        for (int i = 0; i < n; i++) to[i] = (byte) ((to[i] & 0xff) + (from[i] & 0xff) + 1 >> 1); // vectorized
    }

    static void clamp(byte[] to, int[] from, int n) {
        for (int i = 0; i < n; i++) { // vectorized
            int value = from[i] >> 22;
            to[i] = (byte) (value < 0 ? 0 : value > 255 ? 255 : value);
        }
    }

    static void widen(long[] to, short[] signed, char[] unsigned, int n) {
        for (int i = 0; i < n; i++) to[i] = (long) signed[i] * unsigned[i] >>> 70; // vectorized
    }

    static void shifts(short[] to, int distance, int n) {
        for (int i = 0; i < n; i++) to[i] = (short) (to[i] >>> distance ^ to[i] << distance ^ to[i] >> 3); // vectorized
    }

    static void rotate(int[] to, int distance, int n) {
        for (int i = 0; i < n; i++) to[i] = (to[i] << distance | to[i] >>> -distance) + i * 3; // vectorized
    }

    static void round(int[] to, float[] floats, double[] doubles, int n) {
        for (int i = 0; i < n; i++) to[i] = (int) floats[i] ^ (int) Math.rint(doubles[i]); // vectorized
    }

    static void stencil(double[] to, double[] from, int n) {
        for (int i = 1; i < n; i++) to[i] = Math.max(from[i - 1], from[i]) / from[i + 1]; // vectorized
    }

    static void precisions(float[] to, double[] doubles, int[] ints, int n) {
        for (int i = 0; i < n; i++) to[i] = (float) (to[i] * doubles[i] + ints[i]) - ints[i]; // vectorized
    }

    static void flags(boolean[] to, float[] from, int n) {
        for (int i = 0; i < n; i++) to[i] = !(from[i] <= 0); // vectorized
    }

    static void reverse(char[] to, byte[] from, int n) {
        for (int i = n - 1; i >= 0; i--) to[i] = (char) from[LENGTH - 1 - i]; // vectorized
    }

    static void fill(int[] to, long n) {
        for (long i = 0; i < n; i++) to[(int) i] = 7; // vectorized
    }

    static void scaleByElement(int[] to, int[] factors, int n) {
        for (int i = 0; i < n; i++) to[i] *= factors[30]; // vectorized
    }

    static void either(int[] to, int[] from, boolean copies, int n) {
        for (int i = 0; i < n; i++) { // vectorized
            if (copies) to[i] = from[i];
            else from[i]++;
        }
    }

    static int hash(byte[] bytes, int n) {
        int hash = 1;
        for (int i = 0; i < n; i++) hash = 31 * hash + bytes[i]; // vectorized
        return hash;
    }

    static long summary(int[] ints, int n) {
        long sum = 5;
        int least = 1 << 30, negatives = 0;
        for (int i = 0; i < n; i++) { // vectorized
            sum -= ints[i];
            if (ints[i] < least) least = ints[i];
            if (ints[i] < 0) negatives++;
        }
        return sum * least + negatives;
    }

    static double lowest(double[] doubles, int from, int n) {
        double lowest = 1;
        for (int i = from; i < n; i++) lowest = Math.min(lowest, doubles[i]); // vectorized
        return lowest;
    }

    void drain(byte[] bytes, int n) {
        for (int i = 0; i < n; i++) total += bytes[position++]; // vectorized
    }

    static int copyUntil(byte[] to, char[] from, int end) {
        int i = 0;
        for (; from[i] >> 8 != end; i++) to[i] = (byte) from[i]; // vectorized
        return i;
    }

    static float sum(float[] floats, int n) {
        float sum = 0;
        for (int i = 3; i < n; i++) sum += floats[i]; // must keep its order
        return sum;
    }

    static void smear(int[] ints, int n) {
        for (int i = 2; i < n; i++) ints[i] = ints[i - 2] + 1; // may reach the element
    }

    static void prefixSums(int[] ints, int n) {
        for (int i = 0, sum = 0; i < n; i++) ints[i] = sum += ints[i]; // the one before has computed
    }

    static void clearNegatives(int[] ints, int n) {
        for (int i = 0; i < n; i++) if (ints[i] < 0) ints[i] = 0; // only some iterations
    }

    static void everyOther(int[] ints, int n) {
        for (int i = 0; i < n; i += 2) ints[i]++; // does not move by one
    }

    static void divide(int[] ints, int n) {
        for (int i = 0; i < n; i++) ints[i] /= 7; // cannot do the division
    }

    static void reset(int seed) {
        for (int i = 0; i < LENGTH; i++) {
            seed = seed * 1664525 + 1013904223;
            int value = seed ^ seed >>> 15;
            B[i] = (byte) value;
            B2[i] = (byte) (value >> 8);
            C[i] = (char) (S[i] = (short) (value >> 5));
            I[i] = value;
            I2[i] = value >> 20;
            L[i] = (long) value * seed;
            D[i] = (value & 31) == 0 ? EDGES[(value >>> 8) % EDGES.length] : value / 1000.0;
            F[i] = (float) (D2[i] = D[i] * 1.5);
        }
    }

    static void check(String name, IntConsumer loop) {
        digest = 0;
        for (int n = LENGTH; n >= -1; n--) {
            reset(n);
            try {
                // The last length is past the end.
                loop.accept(n < 0 ? LENGTH + 9 : n);
            } catch (ArrayIndexOutOfBoundsException e) {
                note(e.getMessage().hashCode());
            }
            note(Arrays.deepHashCode(new Object[] {B, B2, C, S, I, I2, L, F, D, D2, Z}));
        }
        System.out.println(name + " " + digest);
    }

    static void note(long value) { digest = digest * 1000003 + value; }

    public static void main(String[] args) {
        check("add", n -> add(B, B2, n % 5, n));
        check("add to itself", n -> add(B, B, n % 37 - 18, n));
        check("average", n -> average(B, B2, n));
        check("clamp", n -> clamp(B, I, n));
        check("widen", n -> widen(L, S, C, n));
        check("shifts", n -> shifts(S, n, n));
        check("rotate", n -> rotate(I, n, n));
        check("round", n -> round(I, F, D, n));
        check("stencil", n -> stencil(n % 3 == 0 ? D : D2, D, n));
        check("precisions", n -> precisions(F, D, I, n));
        check("flags", n -> flags(Z, F, n));
        check("reverse", n -> reverse(C, B, n));
        check("fill", n -> fill(I, n == 1 ? 1L << 40 : n));
        check("scale", n -> scaleByElement(I, n % 2 == 0 ? I : I2, n));
        check("either", n -> either(I, I2, n % 2 == 0, n));
        check("hash", n -> note(hash(B, n)));
        check("summary", n -> note(summary(I, n)));
        check("lowest", n -> note(Double.hashCode(lowest(D, Math.max(0, n - 40), n))));
        check("drain", n -> {
            VectorLoops reader = new VectorLoops();
            try {
                reader.drain(B, n);
            } finally {
                note(reader.position + 1000L * reader.total);
            }
        });
        check("copy until", n -> note(copyUntil(B, C, n)));
        check("sum", n -> note(Float.hashCode(sum(F, Math.min(n, 30)))));
        check("smear", n -> smear(I, n));
        check("prefix sums", n -> prefixSums(I, n));
        check("clear negatives", n -> clearNegatives(I, n));
        check("every other", n -> everyOther(I, n));
        check("divide", n -> divide(I, n));
    }
}
