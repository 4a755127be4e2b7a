package jdk.internal.core.reflect;

/**
 * Primitive values as reflection and variable handles carry them: a kind, which is the letter of the descriptor, and
 * bits. Integers are extended to a long as their type says; floats and doubles are their raw bits.
 */
public final class Primitives {
    /** The kind of every reference. */
    public static final char REFERENCE = 'L';

    private Primitives() {}

    public static char kindOf(String descriptor) {
        char letter = descriptor.charAt(0);
        return letter == '[' ? REFERENCE : letter;
    }

    /** The commonest types come first, as tests that the compiler folds for a constant class. */
    public static char kindOf(Class<?> type) {
        if (type == int.class) return 'I';
        if (type == long.class) return 'J';
        if (type == boolean.class) return 'Z';
        return type.isPrimitive() ? kindOf(type.descriptorString()) : REFERENCE;
    }

    /** The kind of primitive in a box, or {@link #REFERENCE} for any other object. */
    public static char kindIn(Object box) {
        if (box instanceof Integer) return 'I';
        if (box instanceof Long) return 'J';
        if (box instanceof Boolean) return 'Z';
        if (box instanceof Double) return 'D';
        if (box instanceof Character) return 'C';
        if (box instanceof Byte) return 'B';
        if (box instanceof Float) return 'F';
        return box instanceof Short ? 'S' : REFERENCE;
    }

    /** Whether a primitive of one kind can be assigned to a variable of another. */
    public static boolean widens(char from, char to) {
        if (from == to) return from != REFERENCE;
        String order = from == 'C' ? "CIJFD" : "BSIJFD";
        return order.indexOf(from) >= 0 && order.indexOf(from) < order.indexOf(to);
    }

    public static long widen(long bits, char from, char to) {
        if (from == to) return bits;
        if (to == 'F') return bitsOf((float) bits);
        return to == 'D' ? bitsOf(from == 'F' ? asFloat(bits) : (double) bits) : bits;
    }

    /** The value in a box whose kind {@link #widens} to {@code kind}. */
    public static long unbox(Object box, char kind) {
        char own = kindIn(box);
        long bits = switch (own) {
            case 'Z' -> (Boolean) box ? 1 : 0;
            case 'C' -> (Character) box;
            case 'F' -> bitsOf((Float) box);
            case 'D' -> bitsOf((Double) box);
            default -> ((Number) box).longValue();
        };
        return widen(bits, own, kind);
    }

    /** Null for the kind of {@code void}. */
    public static Object box(long bits, char kind) {
        return switch (kind) {
            case 'Z' -> Boolean.valueOf(bits != 0);
            case 'B' -> Byte.valueOf((byte) bits);
            case 'C' -> Character.valueOf((char) bits);
            case 'S' -> Short.valueOf((short) bits);
            case 'I' -> Integer.valueOf((int) bits);
            case 'J' -> Long.valueOf(bits);
            case 'F' -> Float.valueOf(asFloat(bits));
            case 'D' -> Double.valueOf(Double.longBitsToDouble(bits));
            default -> null;
        };
    }

    public static long bitsOf(float value) { return Float.floatToRawIntBits(value); }

    public static long bitsOf(double value) { return Double.doubleToRawLongBits(value); }

    public static float asFloat(long bits) { return Float.intBitsToFloat((int) bits); }
}
