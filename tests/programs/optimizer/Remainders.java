/** Remainders of doubles that are integers, and of their neighbours. */
public class Remainders {
    static double remainder(double a, double b) { return a % b; }

    public static void main(String[] args) {
        double[] sizes = {0, 0.5, 1, 3, 6, 7.25, 2147483648.0, 4294967295.0, 4294967296.0, 1e300, 1 / 0.0, Double.NaN};
        for (double a : sizes) {
            long hash = 0;
            for (double b : sizes) {
                for (int signs = 0; signs < 4; signs++) {
                    double result = remainder(signs < 2 ? a : -a, signs % 2 == 0 ? b : -b);
                    hash = hash * 1000003 + Long.hashCode(Double.doubleToLongBits(result));
                }
            }
            System.out.println(hash);
        }
    }
}
