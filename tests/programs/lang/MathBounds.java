// Math's functions lie within their specified bounds, also where a C library's do not.
public class MathBounds {
    interface Function {
        double apply(double x, double y);
    }

    /** {@code exact} is the true result, rounded; it was worked out with 1,500 bits. */
    static void near(String name, double found, double exact) {
        System.out.println(name + (Math.abs(found - exact) <= Math.ulp(exact) ? " is near" : " is far: " + found));
    }

    static final double[] SPECIAL = {0, -0.0, 1, -1, Double.NaN, 1 / 0.0, -1 / 0.0, 2, -3, 0.5, Double.MIN_VALUE, 1e308};

    /** Where StrictMath gives zero, infinity or NaN, the result is prescribed. Elsewhere both are within an ulp. */
    static void agrees(String name, Function fast, Function strict) {
        int differences = 0;
        for (double x : SPECIAL) {
            for (double y : SPECIAL) {
                double found = fast.apply(x, y), wanted = strict.apply(x, y);
                boolean isPrescribed = wanted == 0 || !Double.isFinite(wanted);
                if (isPrescribed ? Double.compare(found, wanted) != 0 : !(Math.abs(found - wanted) <= 2 * Math.ulp(wanted))) {
                    differences++;
                }
            }
        }
        System.out.println(name + " differs in " + differences);
    }

    public static void main(String[] args) {
        // These angles lie extremely near a multiple of pi/2.
        near("sin", Math.sin(0x1.4117573397d42p+940), -0x1.cccb7fc6dfae9p-57);
        near("sin", Math.sin(-0x1.4c96c11134d36p+578), 0x1.6ec67bcf77522p-58);
        near("cos", Math.cos(0x1.4c96c11134d36p+577), 0x1.6ec67bcf77522p-59);
        near("cos", Math.cos(0x1.69eab0985179bp+246), -0x1.61ecec9c577fdp-58);
        near("tan", Math.tan(0x1.4c96c11134d36p+578), 0x1.6ec67bcf77522p-58);
        near("tan", Math.tan(0x1.69eab0985179bp+246), 0x1.72567cb9047a9p+57);
        near("log10", Math.log10(0x1.52f203332bc0ap+0), 0x1.f342a5172adc8p-4);
        near("log10", Math.log10(0x1.8bd677fa741bfp-1), -0x1.c9bd3b78ab4ccp-4);
        System.out.println(Math.sin(Math.PI) + " " + Math.cos(Math.PI / 2) + " " + Math.tan(Math.PI / 2));

        int inexact = 0;
        double power = 1;
        for (int n = 0; n <= 22; n++, power *= 10) {
            if (Math.log10(power) != n || Math.pow(10, n) != power) inexact++;
        }
        System.out.println(inexact + " powers of ten are inexact");

        agrees("sin", (x, y) -> Math.sin(x), (x, y) -> StrictMath.sin(x));
        agrees("cos", (x, y) -> Math.cos(x), (x, y) -> StrictMath.cos(x));
        agrees("tan", (x, y) -> Math.tan(x), (x, y) -> StrictMath.tan(x));
        agrees("exp", (x, y) -> Math.exp(x), (x, y) -> StrictMath.exp(x));
        agrees("log", (x, y) -> Math.log(x), (x, y) -> StrictMath.log(x));
        agrees("log10", (x, y) -> Math.log10(x), (x, y) -> StrictMath.log10(x));
        agrees("pow", Math::pow, StrictMath::pow);
    }
}
