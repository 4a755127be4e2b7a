/** `Subroutines.class` is from `ecj -1.3`, which compiles `finally` to `jsr` and `ret`. */
public class Subroutines {
    static StringBuffer log;

    static void note(int mark) { log.append(mark).append(' '); }

    static long nested(int n) {
        long result = n;
        try {
            if (n == 0) return -1;
            result = 12 / (n - 1);
        } finally {
            try {
                if (n == 2) return result + 100;
                note(12 / (n - 3));
            } catch (ArithmeticException e) {
                note(-3);
            } finally {
                try {
                    note(n);
                } finally {
                    if (n == 4) throw new IllegalStateException();
                }
            }
        }
        return result;
    }

    /** Each subroutine is left by a jump, and is then called again. */
    static int leaves(int n) {
        int sum = 0;
        outer:
        for (int i = 0; i < 6; i++) {
            try {
                try {
                    if (i == n) continue;
                    sum += 10 / (i - 2);
                } finally {
                    if (i == 2) continue;
                    if (i == n + 2) break outer;
                }
            } finally {
                switch (i) {
                    case 1: sum += 1000; break;
                    case 4: continue outer;
                }
                synchronized (log) { note(sum); }
            }
        }
        return sum;
    }

    /** A local has another type at each call of the subroutine. */
    static Object mixed(int n) {
        try {
            if (n == 0) { String text = "text"; return text; }
            if (n == 1) { double half = n / 2.0; if (half > 0) return new Double(half); }
            int[] array = {n};
            return new Integer(array[n - 2]);
        } finally {
            note(new Throwable().getStackTrace()[0].getLineNumber());
        }
    }

    public static void main(String[] arguments) {
        for (int n = 0; n < 6; n++) {
            log = new StringBuffer();
            for (int method = 0; method < 3; method++) {
                try {
                    Object result = method == 0 ? "" + nested(n) : method == 1 ? "" + leaves(n) : mixed(n);
                    log.append("= ").append(result).append("; ");
                } catch (RuntimeException e) {
                    log.append(e.getClass().getName()).append("; ");
                }
            }
            System.out.println(log.toString().trim());
        }
    }
}
