package java.lang.reflect;

import java.util.Objects;
import jdk.internal.core.reflect.Primitives;
import jdk.internal.misc.Raw;

/** Arrays whose type is known only at run time. */
public final class Array {
    private static final int MAX_DIMENSIONS = 255;
    /**
     * A cache of empty sample arrays, by the hash of their component type. With a sample, compiled code can allocate
     * an array of the same class inline, with no native call.
     */
    private static final Object[] RECENT = new Object[64];

    private Array() {}

    private static native Object allocate(Class<?> arrayType, int length);

    public static Object newInstance(Class<?> component, int length) {
        Objects.requireNonNull(component);
        if (length < 0) throw new NegativeArraySizeException(Integer.toString(length));
        int slot = component.hashCode() & RECENT.length - 1;
        Object like = RECENT[slot];
        if (like != null && like.getClass().getComponentType() == component) return Raw.newArrayLike(like, length);
        if (!component.isPrimitive() && !component.isUnloadable$()) RECENT[slot] = allocate(arrayOf(component), 0);
        return allocate(arrayOf(component), length);
    }

    public static Object newInstance(Class<?> component, int... lengths) {
        lengths = lengths.clone();
        if (lengths.length == 0 || lengths.length > MAX_DIMENSIONS) {
            throw new IllegalArgumentException("Wrong number of dimensions");
        }
        Class<?> type = component;
        for (int length : lengths) {
            if (length < 0) throw new NegativeArraySizeException(Integer.toString(length));
            type = arrayOf(type);
        }
        return nested(type, lengths, 0);
    }

    private static Class<?> arrayOf(Class<?> component) {
        try {
            return component.arrayType();
        } catch (UnsupportedOperationException none) {
            throw new IllegalArgumentException();
        }
    }

    private static Object nested(Class<?> type, int[] lengths, int depth) {
        Object array = allocate(type, lengths[depth]);
        for (int i = 0; depth + 1 < lengths.length && i < lengths[depth]; i++) {
            ((Object[]) array)[i] = nested(type.getComponentType(), lengths, depth + 1);
        }
        return array;
    }

    private static char elementKind(Object array) {
        Class<?> component = array.getClass().getComponentType();
        if (component == null) throw new IllegalArgumentException("Argument is not an array");
        return Primitives.kindOf(component);
    }

    public static int getLength(Object array) {
        return switch (elementKind(array)) {
            case 'Z' -> ((boolean[]) array).length;
            case 'B' -> ((byte[]) array).length;
            case 'C' -> ((char[]) array).length;
            case 'S' -> ((short[]) array).length;
            case 'I' -> ((int[]) array).length;
            case 'J' -> ((long[]) array).length;
            case 'F' -> ((float[]) array).length;
            case 'D' -> ((double[]) array).length;
            default -> ((Object[]) array).length;
        };
    }

    public static Object get(Object array, int index) {
        char kind = elementKind(array);
        checkIndex(array, index);
        return array instanceof Object[] objects ? objects[index] : Primitives.box(read(array, index, kind), kind);
    }

    public static boolean getBoolean(Object array, int index) { return read(array, index, 'Z') != 0; }

    public static byte getByte(Object array, int index) { return (byte) read(array, index, 'B'); }

    public static char getChar(Object array, int index) { return (char) read(array, index, 'C'); }

    public static short getShort(Object array, int index) { return (short) read(array, index, 'S'); }

    public static int getInt(Object array, int index) { return (int) read(array, index, 'I'); }

    public static long getLong(Object array, int index) { return read(array, index, 'J'); }

    public static float getFloat(Object array, int index) { return Primitives.asFloat(read(array, index, 'F')); }

    public static double getDouble(Object array, int index) { return Double.longBitsToDouble(read(array, index, 'D')); }

    public static void set(Object array, int index, Object value) {
        if (!(array instanceof Object[] objects)) {
            write(array, index, value);
            return;
        }
        checkIndex(array, index);
        if (value != null && !array.getClass().getComponentType().isInstance(value)) {
            throw new IllegalArgumentException("array element type mismatch");
        }
        objects[index] = value;
    }

    public static void setBoolean(Object array, int index, boolean value) { write(array, index, value); }

    public static void setByte(Object array, int index, byte value) { write(array, index, value); }

    public static void setChar(Object array, int index, char value) { write(array, index, value); }

    public static void setShort(Object array, int index, short value) { write(array, index, value); }

    public static void setInt(Object array, int index, int value) { write(array, index, value); }

    public static void setLong(Object array, int index, long value) { write(array, index, value); }

    public static void setFloat(Object array, int index, float value) { write(array, index, value); }

    public static void setDouble(Object array, int index, double value) { write(array, index, value); }

    private static void checkIndex(Object array, int index) {
        if (index >= getLength(array) || index < 0) throw new ArrayIndexOutOfBoundsException();
    }

    private static char primitiveKind(Object array, int index) {
        char kind = elementKind(array);
        if (kind == Primitives.REFERENCE) throw new IllegalArgumentException("Argument is not an array of primitive type");
        checkIndex(array, index);
        return kind;
    }

    private static void requireWidening(char from, char to) {
        if (!Primitives.widens(from, to)) throw new IllegalArgumentException("argument type mismatch");
    }

    private static long read(Object array, int index, char wanted) {
        char kind = primitiveKind(array, index);
        requireWidening(kind, wanted);
        long bits = switch (kind) {
            case 'Z' -> ((boolean[]) array)[index] ? 1 : 0;
            case 'B' -> ((byte[]) array)[index];
            case 'C' -> ((char[]) array)[index];
            case 'S' -> ((short[]) array)[index];
            case 'I' -> ((int[]) array)[index];
            case 'J' -> ((long[]) array)[index];
            case 'F' -> Primitives.bitsOf(((float[]) array)[index]);
            default -> Primitives.bitsOf(((double[]) array)[index]);
        };
        return Primitives.widen(bits, kind, wanted);
    }

    private static void write(Object array, int index, Object box) {
        char kind = primitiveKind(array, index);
        requireWidening(Primitives.kindIn(box), kind);
        long bits = Primitives.unbox(box, kind);
        switch (kind) {
            case 'Z' -> ((boolean[]) array)[index] = bits != 0;
            case 'B' -> ((byte[]) array)[index] = (byte) bits;
            case 'C' -> ((char[]) array)[index] = (char) bits;
            case 'S' -> ((short[]) array)[index] = (short) bits;
            case 'I' -> ((int[]) array)[index] = (int) bits;
            case 'J' -> ((long[]) array)[index] = bits;
            case 'F' -> ((float[]) array)[index] = Primitives.asFloat(bits);
            default -> ((double[]) array)[index] = Double.longBitsToDouble(bits);
        }
    }
}
