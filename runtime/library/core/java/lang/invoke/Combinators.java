package java.lang.invoke;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The handles that rearrange the arguments of others, or choose between them. */
final class Combinators {
    private Combinators() {}

    static Class<?> elementOf(Class<?> arrayType) {
        if (!arrayType.isArray()) throw new IllegalArgumentException("not an array type: " + arrayType);
        return arrayType.getComponentType();
    }

    static IllegalArgumentException mismatch(String what, Object first, Object second) {
        return new IllegalArgumentException(what + " do not match: " + first + ", " + second);
    }

    /** A copy in which {@code added} empty elements stand for {@code removed} ones. */
    static Object[] splice$(Object[] arguments, int position, int removed, int added) {
        Object[] result = new Object[arguments.length - removed + added];
        System.arraycopy(arguments, 0, result, 0, position);
        System.arraycopy(arguments, position + removed, result, position + added,
                arguments.length - position - removed);
        return result;
    }

    static Object[] slice$(Object[] arguments, int position, int count) {
        Object[] result = new Object[count];
        System.arraycopy(arguments, position, result, 0, count);
        return result;
    }

    /** Whether a type's parameters from a position on start with these. */
    static boolean takesAt(MethodType type, int position, List<Class<?>> wanted) {
        return position >= 0 && position + wanted.size() <= type.parameterCount()
                && type.parameterList().subList(position, position + wanted.size()).equals(wanted);
    }

    static MethodHandle insert(MethodHandle target, int position, Object[] values) {
        if (position < 0 || position > target.type.parameterCount() - values.length) {
            throw new IllegalArgumentException("too many values to insert");
        }
        MethodHandle result = target;
        for (Object given : values) {
            Object value = Conversions.fit(given, result.type.parameterType(position));
            MethodHandle.Body next = result.body;
            result = MethodHandle.of(result.type.dropParameterTypes(position, position + 1), arguments -> {
                Object[] all = splice$(arguments, position, 0, 1);
                all[position] = value;
                return next.call$(all);
            });
        }
        return result;
    }

    static MethodHandle drop(MethodHandle target, int position, List<Class<?>> types) {
        if (position < 0 || position > target.type.parameterCount()) {
            throw new IllegalArgumentException("no argument type to remove");
        }
        MethodHandle.Body next = target.body;
        int count = types.size();
        if (count == 0) return target;
        return MethodHandle.of(target.type.insertParameterTypes(position, types), arguments ->
                next.call$(splice$(arguments, position, count, 0)));
    }

    /** Gives a handle the further parameters of a longer type, after the first {@code skipped} of its own. */
    static MethodHandle extend(MethodHandle handle, int skipped, List<Class<?>> wanted, String what) {
        List<Class<?>> own = handle.type.parameterList().subList(skipped, handle.type.parameterCount());
        if (own.size() > wanted.size() || !wanted.subList(0, own.size()).equals(own)) {
            throw mismatch(what, wanted, handle.type);
        }
        return drop(handle, handle.type.parameterCount(), wanted.subList(own.size(), wanted.size()));
    }

    static MethodHandle permute(MethodHandle target, MethodType type, int[] order) {
        boolean fits = type.returnType() == target.type.returnType() && order.length == target.type.parameterCount();
        for (int i = 0; fits && i < order.length; i++) {
            fits = order[i] >= 0 && order[i] < type.parameterCount()
                    && type.parameterType(order[i]) == target.type.parameterType(i);
        }
        if (!fits) throw mismatch("the types and the order " + Arrays.toString(order), target.type, type);
        MethodHandle.Body next = target.body;
        return MethodHandle.of(type, arguments -> {
            Object[] permuted = new Object[order.length];
            for (int i = 0; i < order.length; i++) permuted[i] = arguments[order[i]];
            return next.call$(permuted);
        });
    }

    /** Passes the filter's result to the target at a position. If it {@code keeps} them, its arguments follow that. */
    static MethodHandle combine(MethodHandle target, int position, MethodHandle filter, boolean keeps) {
        Class<?> result = filter.type.returnType();
        int results = result == void.class ? 0 : 1, count = filter.type.parameterCount();
        List<Class<?>> expected = new ArrayList<>(Collections.nCopies(results, result));
        if (keeps) expected.addAll(filter.type.parameterList());
        if (!takesAt(target.type, position, expected)) {
            throw mismatch("target and filter types", target.type, filter.type);
        }
        MethodType type = target.type.dropParameterTypes(position, position + results);
        MethodHandle.Body first = filter.body, next = target.body;
        return MethodHandle.of(keeps ? type : type.insertParameterTypes(position, filter.type.parameterList()),
                arguments -> {
            Object value = first.call$(slice$(arguments, position, count));
            Object[] all = splice$(arguments, position, keeps ? 0 : count, results);
            if (results > 0) all[position] = value;
            return next.call$(all);
        });
    }

    static MethodHandle filterResult(MethodHandle target, MethodHandle filter) {
        Class<?> result = target.type.returnType();
        if (!filter.type.parameterList().equals(result == void.class ? List.of() : List.of(result))) {
            throw mismatch("target and filter types", target.type, filter.type);
        }
        MethodHandle.Body first = target.body, next = filter.body;
        return MethodHandle.of(target.type.changeReturnType(filter.type.returnType()), arguments -> {
            Object value = first.call$(arguments);
            return next.call$(result == void.class ? new Object[0] : new Object[] {value});
        });
    }

    static MethodHandle guard(MethodHandle test, MethodHandle target, MethodHandle fallback) {
        if (target.type != fallback.type) throw mismatch("target and fallback types", target.type, fallback.type);
        int count = test.type.parameterCount();
        if (test.type.returnType() != boolean.class || !takesAt(target.type, 0, test.type.parameterList())) {
            throw mismatch("target and test types", target.type, test.type);
        }
        MethodHandle.Body decide = test.body, yes = target.body, no = fallback.body;
        return MethodHandle.of(target.type,
                arguments -> (Boolean) decide.call$(slice$(arguments, 0, count)) ? yes.call$(arguments)
                        : no.call$(arguments));
    }

    static MethodHandle catching(MethodHandle target, Class<? extends Throwable> caught, MethodHandle handler) {
        if (!Throwable.class.isAssignableFrom(caught)) throw new ClassCastException(caught.getName());
        if (handler.type.parameterCount() == 0 || !handler.type.parameterType(0).isAssignableFrom(caught)
                || handler.type.returnType() != target.type.returnType()) {
            throw mismatch("target and handler types", target.type, handler.type);
        }
        MethodHandle.Body body = target.body,
                recover = extend(handler, 1, target.type.parameterList(), "target and handler types").body;
        return MethodHandle.of(target.type, arguments -> {
            Object[] kept = splice$(arguments, 0, 0, 1);
            try {
                return body.call$(arguments);
            } catch (Throwable thrown) {
                if (!caught.isInstance(thrown)) throw thrown;
                kept[0] = thrown;
                return recover.call$(kept);
            }
        });
    }

    static MethodHandle tryFinally(MethodHandle target, MethodHandle cleanup) {
        Class<?> result = target.type.returnType();
        int leading = result == void.class ? 1 : 2;
        if (cleanup.type.returnType() != result || cleanup.type.parameterCount() < leading
                || !Throwable.class.isAssignableFrom(cleanup.type.parameterType(0))
                || leading == 2 && cleanup.type.parameterType(1) != result) {
            throw mismatch("target and cleanup types", target.type, cleanup.type);
        }
        Class<?> accepted = cleanup.type.parameterType(0);
        MethodHandle.Body body = target.body,
                after = extend(cleanup, leading, target.type.parameterList(), "target and cleanup types").body;
        return MethodHandle.of(target.type, arguments -> {
            Object[] kept = splice$(arguments, 0, 0, leading);
            Throwable failure = null;
            Object value = Conversions.zero(result);
            try {
                value = body.call$(arguments);
            } catch (Throwable thrown) {
                kept[0] = accepted.cast(failure = thrown);
            }
            if (leading == 2) kept[1] = value;
            value = after.call$(kept);
            if (failure != null) throw failure;
            return value;
        });
    }

    static MethodHandle tableSwitch(MethodHandle fallback, MethodHandle[] cases) {
        if (cases.length == 0) throw new IllegalArgumentException("Not enough cases");
        for (MethodHandle one : cases) {
            if (one.type != fallback.type || !takesAt(one.type, 0, List.of(int.class))) {
                throw mismatch("case types", one.type, fallback.type);
            }
        }
        return MethodHandle.of(fallback.type, arguments -> {
            int index = (Integer) arguments[0];
            return (index >= 0 && index < cases.length ? cases[index] : fallback).body.call$(arguments);
        });
    }

    static MethodHandle invoker(MethodType type, boolean isExact) {
        return MethodHandle.of(type.insertParameterTypes(0, MethodHandle.class), arguments -> {
            MethodHandle target = (MethodHandle) arguments[0];
            return (isExact ? Site.exactly(target, type) : target.asType(type)).body.call$(splice$(arguments, 0, 1, 0));
        });
    }
}
