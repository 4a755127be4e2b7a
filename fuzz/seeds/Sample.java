import java.util.function.IntSupplier;

/** The seed of the class-file and archive targets: one class with many kinds of instruction. */
public record Sample(int count, String name) {
    static final long BIG = 1L << 40;
    static double[][] grid = new double[2][3];

    static synchronized long mix(int key, long wide, float small) {
        long[] cells = {wide, BIG};
        switch (key) {
            case 0: case 1: case 2: cells[0] += cells[1]++;
            case 5: wide = cells[key & 1] <<= 3; break;
            default: small -= grid[1][2]--;
        }
        switch (key * 1000) {
            case -7000: return (byte) wide;
            case 90000: return (char) small;
        }
        return small > wide ? ~wide : wide % (key | 1);
    }

    static int guarded(Object lock) {
        int result = 0;
        try {
            synchronized (lock) {
                result = lock instanceof Sample sample ? sample.count : ((String) lock).length();
            }
        } catch (NullPointerException | ClassCastException expected) {
            result = -1;
        } finally {
            result++;
        }
        return result;
    }

    public static void main(String[] args) {
        Sample sample = new Sample(3, "three");
        IntSupplier supplier = () -> guarded(sample) + sample.hashCode();
        for (int i = 0; i < 4; i++) {
            System.out.println(sample + " " + mix(i, supplier.getAsInt(), 0.5f));
        }
    }
}
