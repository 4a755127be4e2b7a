// An array that nothing uses still runs out of memory where a handler waits for that.
public class UnusedHugeArray {
    static String probe(int length) {
        try {
            long[] unused = new long[length];
            return "fits";
        } catch (OutOfMemoryError e) {
            return "too large";
        }
    }

    public static void main(String[] args) {
        System.out.println(probe(8));
        System.out.println(probe(Integer.MAX_VALUE));
    }
}
