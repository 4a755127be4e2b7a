package java.lang.invoke;

import java.util.Objects;
import java.util.function.UnaryOperator;
import jdk.internal.core.reflect.Primitives;

/** What {@code asType} and {@code explicitCastArguments} do to arguments and results. */
final class Conversions {
    private Conversions() {}

    static MethodHandle adapt(MethodHandle target, MethodType wanted, boolean isExplicit) {
        MethodHandle.Body body = target.body;
        for (int i = wanted.parameterCount() - 1; i >= 0; i--) {
            UnaryOperator<Object> convert = of(wanted.parameterType(i), target.type.parameterType(i), isExplicit);
            if (convert != null) body = convertingArgument(body, i, convert);
        }
        UnaryOperator<Object> convert = of(target.type.returnType(), wanted.returnType(), isExplicit);
        MethodHandle.Body inner = body;
        return MethodHandle.of(wanted, convert == null ? body : arguments -> convert.apply(inner.call$(arguments)));
    }

    private static MethodHandle.Body convertingArgument(MethodHandle.Body next, int index,
            UnaryOperator<Object> convert) {
        return arguments -> {
            arguments[index] = convert.apply(arguments[index]);
            return next.call$(arguments);
        };
    }

    static Object zero(Class<?> type) { return Primitives.box(0, Primitives.kindOf(type)); }

    /** A value for a parameter of this type. */
    static Object fit(Object value, Class<?> type) {
        return type.isPrimitive() ? widened(value, Primitives.kindOf(type)) : type.cast(value);
    }

    /** Null if a value needs no change. */
    private static UnaryOperator<Object> of(Class<?> from, Class<?> to, boolean isExplicit) {
        if (from == to) return null;
        if (from == void.class || to == void.class) {
            Object zero = zero(to);
            return value -> zero;
        }
        char kind = Primitives.kindOf(to);
        if (to.isPrimitive()) return isExplicit ? value -> narrowed(value, kind) : value -> widened(value, kind);
        // Compiled code trusts interfaces too, so they are checked even where the JVM would not.
        return to == Object.class || to.isAssignableFrom(from) ? null : to::cast;
    }

    private static Object widened(Object box, char kind) {
        char own = Primitives.kindIn(Objects.requireNonNull(box));
        if (own == kind) return box;
        if (Primitives.widens(own, kind)) return Primitives.box(Primitives.unbox(box, kind), kind);
        return Primitives.box(0, kind).getClass().cast(box);
    }

    /** As a cast in Java does it. Null is zero, and a boolean is the lowest bit of a number. */
    private static Object narrowed(Object box, char kind) {
        Number number = box == null ? (Number) 0
                : box instanceof Boolean flag ? (Number) (flag ? 1 : 0)
                : box instanceof Character letter ? (Number) (int) letter
                : (Number) box;
        return switch (kind) {
            case 'Z' -> Boolean.valueOf((number.intValue() & 1) != 0);
            case 'J' -> Long.valueOf(number.longValue());
            case 'F' -> Float.valueOf(number.floatValue());
            case 'D' -> Double.valueOf(number.doubleValue());
            default -> Primitives.box(number.intValue(), kind);
        };
    }
}
