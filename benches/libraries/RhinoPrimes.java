import org.mozilla.javascript.Context;

/** Runs JavaScript, which Rhino compiles to classes that it loads. */
public class RhinoPrimes {
    static final String SCRIPT = """
            var primes = [], gaps = {};
            for (var n = 2; n < 40000; n++) {
                if (primes.slice(0, 46).every(function (p) { return n % p != 0; })) primes.push(n);
            }
            primes.reduce(function (a, b) { gaps['gap' + (b - a)] = a; return b; });
            JSON.stringify(gaps).replace(/[0-4]+/g, '').length + primes.length;
            """;

    static long round() {
        Context context = Context.enter();
        try {
            return (long) Context.toNumber(
                    context.evaluateString(context.initStandardObjects(), SCRIPT, "primes", 1, null));
        } finally {
            Context.exit();
        }
    }

    public static void main(String[] args) throws Exception {
        long checksum = 0;
        for (int round = 0, rounds = Integer.parseInt(args[0]); round < rounds; round++) {
            long start = System.nanoTime();
            checksum = round();
            System.err.println("round " + round + " " + (System.nanoTime() - start));
        }
        System.out.println(checksum);
    }
}
