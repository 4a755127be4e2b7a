package java.lang.invoke;

import java.lang.constant.Constable;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.vm.annotation.Stable;

/**
 * A typed reference to something that can be called.
 *
 * <p>Its {@link Body} takes the arguments in an array, each primitive in the box of exactly its type. A combinator is a
 * lambda that holds other bodies in final fields. So where a handle is constant, all of them inline, and the array and
 * the boxes are never allocated.
 */
public abstract class MethodHandle implements Constable {
    interface Body {
        /** The callee may change the array. The result is null for {@code void}. */
        Object call$(Object[] arguments) throws Throwable;
    }

    /** Any handle that the library has made. */
    private static final class Made extends MethodHandle {
        Made(MethodType type, Body body, MemberInfo member, boolean isVarargs) { super(type, body, member, isVarargs); }
    }

    final MethodType type;
    final Body body;
    /** Null unless it is a direct handle. */
    final MemberInfo member;
    private final boolean isVarargs;
    /** The first result of {@link #asType}, which compiled code can take for constant, and the latest. */
    @Stable private MethodHandle firstAdapted;
    private MethodHandle latestAdapted;

    private MethodHandle(MethodType type, Body body, MemberInfo member, boolean isVarargs) {
        this.type = type;
        this.body = body;
        this.member = member;
        this.isVarargs = isVarargs;
    }

    static MethodHandle of(MethodType type, Body body) { return new Made(type, body, null, false); }

    static MethodHandle direct(MethodType type, Body body, MemberInfo member) {
        return new Made(type, body, member, false);
    }

    public MethodType type() { return type; }

    // The VM rewrites each call of these two, so only reflection reaches them.
    public final Object invoke(Object... arguments) throws Throwable { throw notReflectively("invoke"); }
    public final Object invokeExact(Object... arguments) throws Throwable { throw notReflectively("invokeExact"); }

    private static RuntimeException notReflectively(String name) {
        return new UnsupportedOperationException("cannot reflectively invoke MethodHandle." + name);
    }

    public Object invokeWithArguments(Object... arguments) throws Throwable {
        Object[] copy = arguments == null ? new Object[0] : Arrays.copyOf(arguments, arguments.length, Object[].class);
        return asType(MethodType.genericMethodType(copy.length)).body.call$(copy);
    }

    public Object invokeWithArguments(List<?> arguments)
            throws Throwable { return invokeWithArguments(arguments.toArray()); }

    public MethodHandle asType(MethodType wanted) {
        if (wanted == type) return this;
        MethodHandle first = firstAdapted;
        return first != null && first.type == wanted ? first : adapt(wanted);
    }

    private MethodHandle adapt(MethodType wanted) {
        MethodHandle adapted = latestAdapted;
        if (adapted != null && adapted.type == wanted) return adapted;
        int last = type.parameterCount() - 1, count = wanted.parameterCount();
        boolean collects = isVarargs && count >= last
                && !(count == last + 1 && type.parameterType(last).isAssignableFrom(wanted.parameterType(last)));
        MethodHandle source = collects ? asCollector(type.parameterType(last), count - last) : this;
        if (!source.type.isConvertibleTo(wanted)) {
            throw new WrongMethodTypeException("cannot convert " + this + " to " + wanted);
        }
        adapted = Conversions.adapt(source, wanted, false);
        synchronized (body) {
            if (firstAdapted == null) firstAdapted = adapted;
        }
        return latestAdapted = adapted;
    }

    public MethodHandle asSpreader(Class<?> arrayType, int length) {
        return asSpreader(type.parameterCount() - length, arrayType, length);
    }

    public MethodHandle asSpreader(int position, Class<?> arrayType, int length) {
        Class<?> element = Combinators.elementOf(arrayType);
        if (length < 0 || position < 0 || position > type.parameterCount() - length) {
            throw new IllegalArgumentException("bad spread array length");
        }
        MethodType rest = type.dropParameterTypes(position, position + length);
        Body next =
                asFixedArity().asType(rest.insertParameterTypes(position, Collections.nCopies(length, element))).body;
        return of(rest.insertParameterTypes(position, arrayType), arguments -> {
            Object array = arguments[position];
            if (array == null && length > 0) throw new NullPointerException("null array reference");
            if (array != null && Array.getLength(array) != length) {
                throw new IllegalArgumentException("array is not of length " + length);
            }
            Object[] spread = Combinators.splice$(arguments, position, 1, length);
            for (int i = 0; i < length; i++) spread[position + i] = Array.get(array, i);
            return next.call$(spread);
        });
    }

    public MethodHandle asCollector(Class<?> arrayType, int length) {
        return asCollector(type.parameterCount() - 1, arrayType, length);
    }

    public MethodHandle asCollector(int position, Class<?> arrayType, int length) {
        Class<?> element = Combinators.elementOf(arrayType);
        requireTakes(position, arrayType);
        Body next = body;
        List<Class<?>> collected = Collections.nCopies(length, element);
        return of(type.dropParameterTypes(position, position + 1).insertParameterTypes(position, collected),
                arguments -> {
            Object array = Array.newInstance(element, length);
            for (int i = 0; i < length; i++) Array.set(array, i, arguments[position + i]);
            Object[] packed = Combinators.splice$(arguments, position, length, 1);
            packed[position] = array;
            return next.call$(packed);
        });
    }

    private void requireTakes(int position, Class<?> arrayType) {
        if (position < 0 || position >= type.parameterCount()
                || !type.parameterType(position).isAssignableFrom(arrayType)) {
            throw new IllegalArgumentException("array type not assignable to argument: " + this + ", " + arrayType);
        }
    }

    public MethodHandle asVarargsCollector(Class<?> arrayType) {
        Combinators.elementOf(arrayType);
        requireTakes(type.parameterCount() - 1, arrayType);
        return new Made(type.changeParameterType(type.parameterCount() - 1, arrayType), body, member, true);
    }

    public boolean isVarargsCollector() { return isVarargs; }
    public MethodHandle asFixedArity() { return isVarargs ? direct(type, body, member) : this; }

    public MethodHandle withVarargs(boolean on) {
        return on == isVarargs ? this : on ? asVarargsCollector(type.lastParameterType()) : asFixedArity();
    }

    public MethodHandle bindTo(Object first) {
        if (type.parameterCount() == 0 || type.parameterType(0).isPrimitive()) {
            throw new IllegalArgumentException("no leading reference parameter");
        }
        return MethodHandles.insertArguments(this, 0, first);
    }

    @Override
    public Optional<MethodHandleDesc> describeConstable() {
        if (member == null) return Optional.empty();
        Declaration declared = member.declaration;
        DirectMethodHandleDesc.Kind kind =
                DirectMethodHandleDesc.Kind.valueOf(member.kind, declared.holder.isInterface());
        String descriptor = declared.descriptor;
        return declared.holder.describeConstable().map(owner ->
                MethodHandleDesc.of(kind, owner, declared.name, descriptor));
    }

    @Override public String toString() { return "MethodHandle" + type; }
}
