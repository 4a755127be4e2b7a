// Dense loops over arrays of doubles: a matrix product, Gaussian elimination and a stencil.
public class LinearAlgebra {
    static final int SIZE = 300;

    static double[][] matrix(int seed) {
        double[][] matrix = new double[SIZE][SIZE];
        for (double[] row : matrix) {
            for (int j = 0; j < SIZE; j++) row[j] = ((seed = seed * 1664525 + 1013904223) >> 16) / 32768.0;
        }
        return matrix;
    }

    static double[][] timesTransposed(double[][] a, double[][] b) {
        double[][] product = new double[SIZE][SIZE];
        for (int i = 0; i < SIZE; i++) {
            for (int j = 0; j < SIZE; j++) {
                for (int k = 0; k < SIZE; k++) product[i][j] += a[i][k] * b[j][k];
            }
        }
        return product;
    }

    static void eliminate(double[][] a) {
        for (int column = 0; column < SIZE; column++) {
            int best = column;
            for (int i = column; i < SIZE; i++) {
                if (Math.abs(a[i][column]) > Math.abs(a[best][column])) best = i;
            }
            double[] pivot = a[best];
            a[best] = a[column];
            a[column] = pivot;
            for (int i = column + 1; i < SIZE; i++) {
                double[] row = a[i];
                double factor = row[column] / pivot[column];
                for (int j = column; j < SIZE; j++) row[j] -= factor * pivot[j];
            }
        }
    }

    static void smooth(double[][] grid) {
        for (int i = 1; i < SIZE - 1; i++) {
            double[] above = grid[i - 1], row = grid[i], below = grid[i + 1];
            for (int j = 1; j < SIZE - 1; j++) row[j] = (above[j] + below[j] + row[j - 1] + row[j + 1]) * 0.25;
        }
    }

    static long round() {
        double[][] a = timesTransposed(matrix(1), matrix(2));
        eliminate(a);
        for (int pass = 0; pass < 30; pass++) smooth(a);
        long sum = 0;
        for (int i = 0; i < SIZE; i++) sum = sum * 31 + Double.doubleToLongBits(a[i][i]);
        return sum;
    }

    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 10;
        long checksum = 0;
        for (int i = 0; i < rounds; i++) {
            long start = System.nanoTime();
            long result = round();
            long elapsed = System.nanoTime() - start;
            System.err.println("round " + i + " " + elapsed);
            if (i > 0 && result != checksum) throw new IllegalStateException("rounds disagree");
            checksum = result;
        }
        System.out.println("checksum " + checksum);
    }
}
