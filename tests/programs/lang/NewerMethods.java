import java.util.List;

// What java.lang gained after release 17.
public class NewerMethods {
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

    public static void main(String[] args) {
        show(() -> "abcabc".indexOf('a', 1, 3), () -> "abcabc".indexOf("bc", 2, 6), () -> "abc".indexOf("a", 2, 1),
                () -> List.of("a::b:".splitWithDelimiters(":", 0)), () -> List.of("a::b:".splitWithDelimiters(":+", 2)),
                () -> new StringBuilder("x").repeat("ab", 3).repeat(0x20ac, 2), () -> Character.isEmoji(0x1f600));
        show(() -> Math.clamp(1L << 40, 0, 9), () -> Math.clamp(-0.0, 0.0, 1), () -> Math.clamp(1, 3, 2),
                () -> Math.ceilDiv(-7, 2), () -> Math.ceilMod(7L, 2), () -> Math.divideExact(Integer.MIN_VALUE, -1),
                () -> Math.unsignedMultiplyHigh(-1, -3), () -> Math.powExact(-2, 31), () -> Math.powExact(2L, 63),
                () -> Math.unsignedPowExact(2, 31), () -> Math.powExact(2, -1), () -> Math.unsignedMultiplyExact(-1L, 2),
                () -> Integer.compress(0xcafebabe, 0xff00fff0), () -> Long.expand(0xcabab, 0xff00fff0L << 32));
        int digest = 0;
        for (int half = 0; half < 0x10000; half += 31) {
            float value = Float.float16ToFloat((short) half);
            if (value != value) continue;
            digest = 31 * digest + Float.hashCode(value) + Float.floatToFloat16(value * 1.0005f) + Float.floatToFloat16(value / 2);
        }
        System.out.println(digest);
    }
}
