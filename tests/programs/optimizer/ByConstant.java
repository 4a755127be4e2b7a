// Products, quotients and remainders by constants, and rotations, at the values where their cheaper forms could slip.
public class ByConstant {
    static long hash;

    static void note(long a, long b, long c) {
        hash = Long.rotateLeft(hash, 7) + a * 0x9e3779b97f4a7c15L + b * 0xbf58476d1ce4e5b9L + c;
    }

    static void ints(int a) {
        note(a * 2, a / 2, a % 2);
        note(a * 3, a / 3, a % 3);
        note(a * 5, a / 5, a % 5);
        note(a * 7, a / 7, a % 7);
        note(a * 9, a / 9, a % 9);
        note(a * 10, a / 10, a % 10);
        note(a * 31, a / 31, a % 31);
        note(a * 33, a / 33, a % 33);
        note(a * 641, a / 641, a % 641);
        note(a * 1000, a / 1000, a % 1000);
        note(a * 65536, a / 65536, a % 65536);
        note(a * 0x3fffffff, a / 0x3fffffff, a % 0x3fffffff);
        note(a * 0x40000000, a / 0x40000000, a % 0x40000000);
        note(a * 0x40000001, a / 0x40000001, a % 0x40000001);
        note(a * Integer.MAX_VALUE, a / Integer.MAX_VALUE, a % Integer.MAX_VALUE);
        note(a * -2, a / -2, a % -2);
        note(a * -3, a / -3, a % -3);
        note(a * -7, a / -7, a % -7);
        note(a * -8, a / -8, a % -8);
        note(a * -1000, a / -1000, a % -1000);
        note(a * -Integer.MAX_VALUE, a / -Integer.MAX_VALUE, a % -Integer.MAX_VALUE);
        note(a * Integer.MIN_VALUE, a / Integer.MIN_VALUE, a % Integer.MIN_VALUE);
    }

    static void longs(long a) {
        note(a * 2L, a / 2L, a % 2L);
        note(a * 3L, a / 3L, a % 3L);
        note(a * 5L, a / 5L, a % 5L);
        note(a * 7L, a / 7L, a % 7L);
        note(a * 10L, a / 10L, a % 10L);
        note(a * 31L, a / 31L, a % 31L);
        note(a * 274177L, a / 274177L, a % 274177L);
        note(a * 1000000007L, a / 1000000007L, a % 1000000007L);
        note(a * 0xffffffffL, a / 0xffffffffL, a % 0xffffffffL);
        note(a * 0x100000000L, a / 0x100000000L, a % 0x100000000L);
        note(a * 0x100000001L, a / 0x100000001L, a % 0x100000001L);
        note(a * 0x4000000000000000L, a / 0x4000000000000000L, a % 0x4000000000000000L);
        note(a * 0x4000000000000001L, a / 0x4000000000000001L, a % 0x4000000000000001L);
        note(a * Long.MAX_VALUE, a / Long.MAX_VALUE, a % Long.MAX_VALUE);
        note(a * -2L, a / -2L, a % -2L);
        note(a * -3L, a / -3L, a % -3L);
        note(a * -10L, a / -10L, a % -10L);
        note(a * -Long.MAX_VALUE, a / -Long.MAX_VALUE, a % -Long.MAX_VALUE);
        note(a * Long.MIN_VALUE, a / Long.MIN_VALUE, a % Long.MIN_VALUE);
    }

    static void rotations(int a, long b, int n) {
        note(a << n | a >>> -n, a >>> n | a << 32 - n, a << 5 | a >>> 27);
        note(b << n | b >>> -n, b >>> n | b << 64 - n, b << 5 | b >>> 59);
        // None of these is one.
        note(b << n | b >>> 32 - n, b << 5 | b >>> 27, a << n | a >> -n);
    }

    public static void main(String[] args) {
        for (int exponent = 0; exponent < 64; exponent++) {
            for (long near = -40; near <= 40; near++) {
                for (long value : new long[] {(1L << exponent) + near, -(1L << exponent) + near}) {
                    ints((int) value);
                    longs(value);
                    rotations((int) (value ^ hash), value ^ hash, (int) near * 2 + exponent);
                }
            }
            if (exponent % 16 == 15) System.out.println(hash);
        }
    }
}
