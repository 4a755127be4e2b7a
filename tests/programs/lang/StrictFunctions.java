// StrictMath's results are specified to the bit.
public class StrictFunctions {
    interface Function {
        double apply(double x, double y);
    }

    static long seed = 1;

    static long random() {
        seed = seed * 6364136223846793005L + 1442695040888963407L;
        return seed ^ seed >>> 29;
    }

    static final double[] SPECIAL = {0, -0.0, 1, -1, 0.5, 2, -3, Double.NaN, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, 1e300,
        710.3, -745.1, Math.PI, 0x1.6ac5b262ca1ffp849, 0x1.d9ec550a4faaep20, -0x1.0ee9eef6b04d6p21};

    static double argument() {
        double unit = random() * 0x1p-63;
        return switch ((int) (random() >>> 61)) {
            case 0 -> Double.longBitsToDouble(random());
            case 1 -> unit * 750;
            case 2 -> unit * 10;
            case 3 -> Math.scalb(unit, (int) (random() % 60));
            case 4 -> 1 + unit * 0x1p-24;
            case 5 -> Math.PI / 2 * (random() % 100_000);
            default -> unit;
        };
    }

    static void digest(String name, Function function) {
        long digest = 0;
        for (double x : SPECIAL) {
            for (double y : SPECIAL) digest = digest * 31 + Double.hashCode(function.apply(x, y));
        }
        for (int i = 0; i < 1500; i++) digest = digest * 31 + Double.hashCode(function.apply(argument(), argument()));
        System.out.println(name + " " + digest);
    }

    public static void main(String[] args) {
        digest("sin", (x, y) -> StrictMath.sin(x));
        digest("cos", (x, y) -> StrictMath.cos(x));
        digest("tan", (x, y) -> StrictMath.tan(x));
        digest("asin", (x, y) -> StrictMath.asin(x));
        digest("acos", (x, y) -> StrictMath.acos(x));
        digest("atan", (x, y) -> StrictMath.atan(x));
        digest("exp", (x, y) -> StrictMath.exp(x));
        digest("expm1", (x, y) -> StrictMath.expm1(x));
        digest("sinh", (x, y) -> StrictMath.sinh(x));
        digest("cosh", (x, y) -> StrictMath.cosh(x));
        digest("tanh", (x, y) -> StrictMath.tanh(x));
        digest("log", (x, y) -> StrictMath.log(x));
        digest("log10", (x, y) -> StrictMath.log10(x));
        digest("log1p", (x, y) -> StrictMath.log1p(x));
        digest("cbrt", (x, y) -> StrictMath.cbrt(x));
        digest("atan2", StrictMath::atan2);
        digest("pow", StrictMath::pow);
        digest("hypot", StrictMath::hypot);
    }
}
