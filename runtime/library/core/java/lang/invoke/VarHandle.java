package java.lang.invoke;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import jdk.internal.core.reflect.Primitives;

/**
 * A reference to a field or an element, with atomic operations.
 *
 * <p>The VM rewrites each call of an access mode into calls of the methods whose names end in {@code $}. Those check
 * all that they rely on, so it does no harm that anyone can call them.
 */
public abstract class VarHandle {
    public enum AccessMode {
        GET, SET, GET_VOLATILE, SET_VOLATILE, GET_ACQUIRE, SET_RELEASE, GET_OPAQUE, SET_OPAQUE, COMPARE_AND_SET,
        COMPARE_AND_EXCHANGE, COMPARE_AND_EXCHANGE_ACQUIRE, COMPARE_AND_EXCHANGE_RELEASE, WEAK_COMPARE_AND_SET_PLAIN,
        WEAK_COMPARE_AND_SET, WEAK_COMPARE_AND_SET_ACQUIRE, WEAK_COMPARE_AND_SET_RELEASE, GET_AND_SET,
        GET_AND_SET_ACQUIRE, GET_AND_SET_RELEASE, GET_AND_ADD, GET_AND_ADD_ACQUIRE, GET_AND_ADD_RELEASE,
        GET_AND_BITWISE_OR, GET_AND_BITWISE_OR_RELEASE, GET_AND_BITWISE_OR_ACQUIRE, GET_AND_BITWISE_AND,
        GET_AND_BITWISE_AND_RELEASE, GET_AND_BITWISE_AND_ACQUIRE, GET_AND_BITWISE_XOR, GET_AND_BITWISE_XOR_RELEASE,
        GET_AND_BITWISE_XOR_ACQUIRE;

        public String methodName() {
            StringBuilder text = new StringBuilder();
            for (String word : name().split("_")) {
                String lower = word.toLowerCase(Locale.ROOT);
                text.append(text.isEmpty() ? lower : word.charAt(0) + lower.substring(1));
            }
            return text.toString();
        }

        public static AccessMode valueFromMethodName(String name) {
            for (AccessMode mode : values()) {
                if (name.equals(mode.methodName())) return mode;
            }
            throw new IllegalArgumentException("No AccessMode value for method name " + name);
        }
    }

    private final Class<?> type;
    private final Class<?>[] coordinates;
    private final boolean isWritable;
    /** Null if the variable holds a reference. */
    private final Cell cell;
    /** What a call site compares: the number of coordinates in the second byte, and {@link #kind} in the first. */
    private final int shape;
    /** For a handle with exact behaviour, the interned descriptor of its {@code get}, which a call site compares too. */
    private final String exactGetter;
    final char kind;

    VarHandle(Class<?> type, boolean isWritable, Cell view, Class<?>... coordinates) {
        this.type = type;
        this.coordinates = coordinates;
        this.isWritable = isWritable;
        kind = Primitives.kindOf(type);
        cell = view != null ? view : Cell.of(kind);
        shape = coordinates.length << 8 | kind;
        exactGetter = null;
    }

    /** For an exact twin of a handle. No call site has its shape. */
    VarHandle(VarHandle lenient) {
        type = lenient.type;
        coordinates = lenient.coordinates;
        isWritable = lenient.isWritable;
        kind = lenient.kind;
        cell = lenient.cell;
        shape = -1;
        exactGetter = lenient.exactDescriptor(0, kind).intern();
    }

    /** The object that holds the variable. */
    abstract Object base(Object holder);

    /** Where the variable is in it. Between them, these two check the coordinates. */
    abstract long offset(Object base, int index);

    Object storable(Object base, Object value) {
        return type == Object.class || value == null || value.getClass() == type ? value : type.cast(value);
    }

    public Class<?> varType() { return type; }

    public List<Class<?>> coordinateTypes() { return List.of(coordinates); }

    public final MethodType accessModeType(AccessMode mode) { return AccessModes.typeOf(this, mode); }

    public MethodHandle toMethodHandle(AccessMode mode) {
        return AccessModes.invoker(mode, accessModeType(mode), false).bindTo(this);
    }

    public boolean isAccessModeSupported(AccessMode mode) {
        String operation = AccessModes.operation(mode);
        if (cell instanceof Cell.InBytes || cell instanceof Cell.InBuffer) {
            return operation.equals("get") || operation.equals("set");
        }
        if (!isWritable) return operation.equals("get") || operation.equals("getVolatile");
        String unsuited = operation.equals("getAndAdd") ? "LZ" : operation.startsWith("getAndBitwise") ? "LFD" : "";
        return unsuited.indexOf(kind) < 0;
    }

    public boolean hasInvokeExactBehavior() { return false; }

    public VarHandle withInvokeBehavior() { return this; }

    public VarHandle withInvokeExactBehavior() { return new Handles.Exact(this); }

    @Override
    public final String toString() {
        return "VarHandle[varType=" + type.getName() + ", coord=" + coordinateTypes() + "]";
    }

    public static void fullFence() { Cell.UNSAFE.fullFence(); }

    public static void acquireFence() { Cell.UNSAFE.loadFence(); }

    public static void releaseFence() { Cell.UNSAFE.storeFence(); }

    public static void loadLoadFence() { acquireFence(); }

    public static void storeStoreFence() { releaseFence(); }

    public final boolean hasShape$(int wanted, String getter) { return shape == wanted || exactGetter == getter; }

    private Object writable(Object base) {
        if (!isWritable) throw new UnsupportedOperationException();
        return base;
    }

    private Object referenceBase(Object holder) {
        if (kind != Primitives.REFERENCE) throw new WrongMethodTypeException();
        return base(holder);
    }

    public final Object getReference$(Object holder, int index) {
        Object base = referenceBase(holder);
        return Cell.UNSAFE.getReference(base, offset(base, index));
    }

    public final Object getVolatileReference$(Object holder, int index) {
        Object base = referenceBase(holder);
        return Cell.UNSAFE.getReferenceVolatile(base, offset(base, index));
    }

    public final void setReference$(Object holder, int index, Object value) {
        Object base = writable(referenceBase(holder));
        Cell.UNSAFE.putReference(base, offset(base, index), storable(base, value));
    }

    public final void setVolatileReference$(Object holder, int index, Object value) {
        Object base = writable(referenceBase(holder));
        Cell.UNSAFE.putReferenceVolatile(base, offset(base, index), storable(base, value));
    }

    public final Object compareAndExchangeReference$(Object holder, int index, Object expected, Object value) {
        Object base = writable(referenceBase(holder));
        Object found =
                Cell.UNSAFE.compareAndExchangeReference(base, offset(base, index), expected, storable(base, value));
        // An expected value of another type can only be found out here, since it never matches.
        if (found != expected) type.cast(expected);
        return found;
    }

    public final boolean compareAndSetReference$(Object holder, int index, Object expected, Object value) {
        return compareAndExchangeReference$(holder, index, expected, value) == expected;
    }

    public final Object getAndSetReference$(Object holder, int index, Object value) {
        Object base = writable(referenceBase(holder));
        return Cell.UNSAFE.getAndSetReference(base, offset(base, index), storable(base, value));
    }

    public final long getBits$(Object holder, int index) {
        Object base = base(holder);
        return cell.get(base, offset(base, index));
    }

    public final long getVolatileBits$(Object holder, int index) {
        Object base = base(holder);
        return cell.getVolatile(base, offset(base, index));
    }

    public final void setBits$(Object holder, int index, long bits) {
        Object base = writable(base(holder));
        cell.set(base, offset(base, index), bits);
    }

    public final void setVolatileBits$(Object holder, int index, long bits) {
        Object base = writable(base(holder));
        cell.setVolatile(base, offset(base, index), bits);
    }

    public final long compareAndExchangeBits$(Object holder, int index, long expected, long bits) {
        Object base = writable(base(holder));
        return cell.compareAndExchange(base, offset(base, index), expected, bits);
    }

    public final boolean compareAndSetBits$(Object holder, int index, long expected, long bits) {
        return compareAndExchangeBits$(holder, index, expected, bits) == expected;
    }

    public final long getAndSetBits$(Object holder, int index, long bits) {
        Object base = writable(base(holder));
        return cell.getAndSet(base, offset(base, index), bits);
    }

    public final long getAndAddBits$(Object holder, int index, long bits) {
        if (kind == 'Z') throw new UnsupportedOperationException();
        Object base = writable(base(holder));
        long offset = offset(base, index);
        return kind == 'F' || kind == 'D' ? cell.update(base, offset, kind, bits) : cell.getAndAdd(base, offset, bits);
    }

    public final long getAndBitwiseOrBits$(Object holder, int index, long bits) {
        return bitwise(holder, index, '|', bits);
    }

    public final long getAndBitwiseAndBits$(Object holder, int index, long bits) {
        return bitwise(holder, index, '&', bits);
    }

    public final long getAndBitwiseXorBits$(Object holder, int index, long bits) {
        return bitwise(holder, index, '^', bits);
    }

    private long bitwise(Object holder, int index, char operator, long bits) {
        if (kind == 'F' || kind == 'D') throw new UnsupportedOperationException();
        Object base = writable(base(holder));
        return cell.update(base, offset(base, index), operator, bits);
    }

    /**
     * An access whose types are not the handle's. {@code kinds} are those of the arguments, then of the result, and
     * {@code descriptor} gives the call's types in full.
     */
    public final Object access$(String operation, String kinds, String descriptor, Object[] arguments) {
        int values = operation.startsWith("compare") ? 2 : operation.equals("get") || operation.equals("getVolatile")
                ? 0 : 1;
        if (arguments.length != coordinates.length + values) throw wrongType(operation);
        char own = operation.equals("compareAndSet") ? 'Z' : operation.startsWith("set") ? 'V' : kind;
        if (hasInvokeExactBehavior() && !descriptor.equals(exactDescriptor(values, own))) throw wrongType(operation);
        char wanted = kinds.charAt(arguments.length);
        if (wanted != 'V' && own != 'V') requireConvertible(operation, own, wanted, Object.class);
        Object[] converted = new Object[arguments.length];
        for (int i = 0; i < converted.length; i++) {
            Class<?> to = i < coordinates.length ? coordinates[i] : type;
            requireConvertible(operation, kinds.charAt(i), Primitives.kindOf(to), to);
            converted[i] = to.isPrimitive() ? widened(arguments[i], Primitives.kindOf(to)) : arguments[i];
        }
        Object holder = coordinates.length > 0 ? converted[0] : null;
        int index = coordinates.length > 1 ? (Integer) converted[1] : 0;
        Object first = values > 0 ? converted[coordinates.length] : null;
        Object second = values > 1 ? converted[coordinates.length + 1] : null;
        Object result = cell == null ? onReference(operation, holder, index, first, second)
                : Primitives.box(onBits(operation, holder, index, bitsIn(first), bitsIn(second)), own);
        if (wanted == 'V' || wanted == Primitives.REFERENCE) return result;
        return own == 'V' ? Primitives.box(0, wanted) : widened(result, wanted);
    }

    /** {@code target} is the type that a primitive must fit if it is boxed. */
    private void requireConvertible(String operation, char from, char to, Class<?> target) {
        boolean isPossible = Primitives.widens(from, to) || from == Primitives.REFERENCE
                || to == Primitives.REFERENCE && target.isInstance(Primitives.box(0, from));
        if (!isPossible) throw wrongType(operation);
    }

    private String exactDescriptor(int values, char result) {
        StringBuilder text = new StringBuilder("(");
        for (Class<?> coordinate : coordinates) text.append(coordinate.descriptorString());
        text.repeat(type.descriptorString(), values).append(')');
        return text.append(result == Primitives.REFERENCE ? type.descriptorString() : result).toString();
    }

    private WrongMethodTypeException wrongType(String operation) {
        return new WrongMethodTypeException("the types of a call of " + operation + " do not fit " + this);
    }

    private static Object widened(Object box, char kind) {
        if (Primitives.widens(Primitives.kindIn(Objects.requireNonNull(box)), kind)) {
            return Primitives.box(Primitives.unbox(box, kind), kind);
        }
        return Primitives.box(0, kind).getClass().cast(box);
    }

    private long bitsIn(Object box) { return box == null ? 0 : Primitives.unbox(box, kind); }

    private Object onReference(String operation, Object holder, int index, Object first, Object second) {
        switch (operation) {
            case "get": return getReference$(holder, index);
            case "getVolatile": return getVolatileReference$(holder, index);
            case "set", "setVolatile": setVolatileReference$(holder, index, first); return null;
            case "compareAndSet": return compareAndSetReference$(holder, index, first, second);
            case "compareAndExchange": return compareAndExchangeReference$(holder, index, first, second);
            case "getAndSet": return getAndSetReference$(holder, index, first);
            default: throw new UnsupportedOperationException();
        }
    }

    private long onBits(String operation, Object holder, int index, long first, long second) {
        switch (operation) {
            case "get": return getBits$(holder, index);
            case "getVolatile": return getVolatileBits$(holder, index);
            case "set": setBits$(holder, index, first); return 0;
            case "setVolatile": setVolatileBits$(holder, index, first); return 0;
            case "compareAndSet": return compareAndSetBits$(holder, index, first, second) ? 1 : 0;
            case "compareAndExchange": return compareAndExchangeBits$(holder, index, first, second);
            case "getAndSet": return getAndSetBits$(holder, index, first);
            case "getAndAdd": return getAndAddBits$(holder, index, first);
            case "getAndBitwiseOr": return getAndBitwiseOrBits$(holder, index, first);
            case "getAndBitwiseAnd": return getAndBitwiseAndBits$(holder, index, first);
            case "getAndBitwiseXor": return getAndBitwiseXorBits$(holder, index, first);
            default: throw new UnsupportedOperationException();
        }
    }
}
