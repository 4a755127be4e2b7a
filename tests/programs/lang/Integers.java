// The integral boxes: caches, text, bits and exact arithmetic.
public class Integers {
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
        show(() -> Integer.valueOf(127) == Integer.valueOf(127), () -> Integer.valueOf(128) == Integer.valueOf(128),
                () -> Long.valueOf(-128) == Long.valueOf(-128), () -> Character.valueOf('a') == Character.valueOf('a'),
                () -> Byte.valueOf((byte) -1) == Byte.valueOf("-1"), () -> Short.valueOf((short) 5).equals(5),
                () -> Boolean.valueOf("TRUE") == Boolean.TRUE, () -> Long.hashCode(-5L << 30), () -> int.class);
        String[] texts = {null, "", "-", "+7", "-0", "128", "2147483648", "-2147483648", "4294967296", "1_0", "0x-1", "#fF",
            "-017", "9223372036854775807", "-9223372036854775808", "9223372036854775808", "18446744073709551615",
            "18446744073709551616", "92233720368547758070"};
        for (String s : texts) {
            show(() -> Integer.parseInt(s), () -> Long.parseLong(s), () -> Byte.parseByte(s), () -> Long.parseLong(s, 16),
                    () -> Integer.parseUnsignedInt(s), () -> Long.parseUnsignedLong(s), () -> Long.decode(s));
        }
        show(() -> Integer.parseInt("z", 1), () -> Integer.parseInt("z", 37), () -> Integer.parseInt("12z4", 1, 4, 10),
                () -> Short.decode("0x8000"), () -> Integer.toString(-255, 16), () -> Long.toString(Long.MIN_VALUE, 36),
                () -> Integer.toString(5, 99), () -> Integer.getInteger("no.such.property", 3));
        show(() -> Math.addExact(Integer.MAX_VALUE, 1), () -> Math.multiplyExact(1L << 32, 1L << 31),
                () -> Math.multiplyExact(-1L << 32, 1L << 31), () -> Math.negateExact(Long.MIN_VALUE),
                () -> Math.toIntExact(1L << 31), () -> Math.absExact(Integer.MIN_VALUE), () -> Math.floorMod(1, 0),
                () -> Math.floorDiv(Integer.MIN_VALUE, -1), () -> Long.divideUnsigned(1, 0));

        for (long power = 1; power > 0; power = power < Long.MAX_VALUE / 10 ? power * 10 : 0) {
            System.out.println((power - 1) + " " + power + " " + (1 - power) + " " + -power);
        }

        long bits = 0, division = 0, text = 0;
        for (int i = 0; i < 400; i++) {
            long a = random() >> i, b = random() >> i / 5 | 1;
            int x = (int) a, y = (int) b;
            bits = bits * 31 + Long.bitCount(a) + Long.reverse(a) + 3 * Long.reverseBytes(a) + Long.highestOneBit(a)
                    + 5 * Long.numberOfLeadingZeros(a) + 7 * Long.numberOfTrailingZeros(a) + Long.rotateLeft(a, y)
                    + Integer.bitCount(x) + Integer.reverse(x) + 3 * Integer.reverseBytes(x) + Integer.highestOneBit(x)
                    + 11 * Integer.numberOfLeadingZeros(x) + 13 * Integer.numberOfTrailingZeros(x) + Long.signum(a)
                    + Integer.rotateRight(x, y) + Short.reverseBytes((short) x) + Long.compareUnsigned(a, b);
            division = division * 31 + Long.divideUnsigned(a, b) + 3 * Long.remainderUnsigned(a, b) + Math.floorDiv(a, b)
                    + 5 * Math.floorMod(a, b) + Integer.divideUnsigned(x, y) + Math.floorMod(x, y) + Math.multiplyHigh(a, b);
            text = text * 31 + (a + " " + x + Long.toHexString(a) + Integer.toOctalString(x) + Long.toBinaryString(a)
                    + Long.toUnsignedString(a) + Long.toString(a, 2 + i % 35) + Integer.toUnsignedString(x, 7)).hashCode();
        }
        System.out.println(bits + " " + division + " " + text);
    }
}
