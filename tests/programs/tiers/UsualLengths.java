/** Arrays that have had one length for long get the length that is asked for. */
public class UsualLengths {
    static int made(int length, int seed) {
        int[] array = new int[length];
        array[0] = seed;
        return array[0] + array[length - 1] + array.length;
    }

    static long cloned(long[] original) {
        long[] copy = original.clone();
        copy[0]++;
        return copy[0] + copy[copy.length - 1] + original[0] + copy.length;
    }

    static int copied(int[] source, int count) {
        int[] copy = new int[3];
        if (count <= 2) System.arraycopy(source, 0, copy, 0, count);
        if (count == 3) System.arraycopy(source, 1, copy, 0, count);
        return copy[0] + 10 * copy[1] + 100 * copy[2];
    }

    public static void main(String[] args) {
        long sum = 0;
        int[] source = {1, 2, 3, 4};
        for (int i = 0; i < 200000; i++) sum += made(2, i) + cloned(new long[] {i, 5}) + copied(source, i & 3);
        System.out.println(sum);
        for (int length : new int[] {1, 3, 0, -1, 2}) {
            try {
                System.out.println(made(length, 7) + " " + cloned(new long[length]));
            } catch (ArrayIndexOutOfBoundsException | NegativeArraySizeException e) {
                System.out.println(e);
            }
        }
    }
}
