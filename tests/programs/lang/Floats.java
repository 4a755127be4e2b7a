// Printing, parsing and the exact functions of floats and doubles.
public class Floats {
    interface Case {
        Object run() throws Exception;
    }

    static void show(Case... cases) {
        for (Case each : cases) {
            try {
                System.out.print(each.run() + " | ");
            } catch (Exception e) {
                System.out.print(e + " | ");
            }
        }
        System.out.println("end");
    }

    static long seed = 1;

    static long random() {
        seed = seed * 6364136223846793005L + 1442695040888963407L;
        return seed ^ seed >>> 29;
    }

    public static void main(String[] args) {
        double[] values = {0, -0.0, 1, -1.5, 2.5, 0.49999999999999994, 1e-3, 9.99e-4, 1e7, 9999999, 100, 2e23, 1e23, 2e-323,
            4503599627370497.0, Double.MIN_VALUE, Double.MAX_VALUE, Float.MIN_VALUE, Double.NaN, -1 / 0.0};
        for (double d : values) {
            float f = (float) d;
            show(() -> d, () -> f, () -> Double.toHexString(d), () -> Float.toHexString(f), () -> Math.round(d),
                    () -> Math.round(f), () -> Math.rint(d), () -> Math.ceil(d), () -> Math.ulp(d), () -> Math.ulp(f),
                    () -> Math.nextUp(d), () -> Math.nextDown(f), () -> Math.nextAfter(f, 0), () -> Math.getExponent(d),
                    () -> Math.signum(d), () -> Math.max(d, 0.0), () -> Math.min(-0.0f, f), () -> Double.compare(d, 0),
                    () -> Double.hashCode(d), () -> Math.IEEEremainder(d, 1), () -> Math.IEEEremainder(3, d),
                    () -> Math.scalb(d, -1074), () -> Math.scalb(f, 200), () -> Math.pow(-1, d), () -> Math.pow(d, 0));
        }
        String[] texts = {" 1.5f ", "+.5e1D", "1.", ".", "", "-", "1e", "1.2.3", "-Infinity", "inf", "NaN", "nan", "--1",
            "1e99999999999", "1.00000017881393421514957253748434595763683319091796875", "0x1p-1075", "0x1.0000001p-1075",
            "0x.8P1f", "0x1.00000000000008p0", "0x1.000000000000080001p0", "0x1.000003p0", "0x1p1024", "0x1", "0x.p1", "0x0p9"};
        for (String s : texts) show(() -> Double.parseDouble(s), () -> Float.parseFloat(s));

        long digest = 0;
        for (int i = 0; i < 500; i++) {
            double d = Double.longBitsToDouble(random() >> i % 3 * 6), near = random() % 100_000 / 8.0;
            float f = Float.intBitsToFloat((int) random());
            if (Double.compare(Double.parseDouble(Double.toHexString(d)), Double.parseDouble("" + d)) != 0) throw new Error();
            digest = digest * 31 + (d + " " + f + near + Math.IEEEremainder(near, 2.5) + Math.scalb(d, (int) random() % 2200)
                    + Math.toRadians(d) + Math.toDegrees(near) + Math.fma(d, near, -d) + Math.round(near)).hashCode();
        }
        System.out.println(digest);
    }
}
