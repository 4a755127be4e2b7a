// Iterates a complex map with immutable numbers. Each orbit's point is carried around a loop, and reaches the heap
// only when the orbit outlasts every earlier one.
public class EscapeOrbits {
    static final int SIDE = 400, LIMIT = 200;

    record Complex(double re, double im) {
        Complex plus(Complex o) { return new Complex(re + o.re, im + o.im); }

        Complex times(Complex o) { return new Complex(re * o.re - im * o.im, re * o.im + im * o.re); }

        Complex upper() { return im < 0 ? new Complex(re, -im) : this; }

        double norm() { return re * re + im * im; }
    }

    record Orbit(Complex last, int steps) {}

    static Orbit longest;

    static Orbit follow(Complex start) {
        Complex z = start;
        int steps = 0;
        for (; steps < LIMIT && z.norm() < 4; steps++) z = z.times(z).plus(start).upper();
        return new Orbit(z, steps);
    }

    static long round() {
        longest = follow(new Complex(2, 2));
        long sum = 0;
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                Orbit orbit = follow(new Complex(2.5 * x / SIDE - 2, 2.0 * y / SIDE - 1));
                if (orbit.steps() > longest.steps()) longest = orbit;
                sum += orbit.steps();
            }
        }
        return sum * 31 + Double.doubleToLongBits(longest.last().re());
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
