package java.lang.invoke;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The handles that loop. Each has variables, which come before the loop's own arguments in the calls of its parts. A
 * part may leave out trailing parameters.
 */
final class Loops {
    private static final int INIT = 0, STEP = 1, TEST = 2, RESULT = 3;

    private Loops() {}

    /** The longest of the lists that the handles have after their first {@code skipped} parameters. */
    private static List<Class<?>> longest(List<Class<?>> known, int skipped, MethodHandle... handles) {
        for (MethodHandle handle : handles) {
            if (handle != null && handle.type.parameterCount() - skipped > known.size()) {
                known = handle.type.parameterList().subList(skipped, handle.type.parameterCount());
            }
        }
        return known;
    }

    private static List<Class<?>> joined(List<Class<?>> first, List<Class<?>> second) {
        List<Class<?>> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    /** Null for a part that is left out. */
    private static MethodHandle.Body part(MethodHandle handle, List<Class<?>> parameters, Class<?> result) {
        if (handle == null) return null;
        if (handle.type.returnType() != result) {
            throw Combinators.mismatch("the results of a loop's parts", handle.type, result);
        }
        return Combinators.extend(handle, 0, parameters, "the parameters of a loop's parts").body;
    }

    /** {@code slot} is the index of its variable, or -1. */
    private record Clause(int slot, Object zero, MethodHandle.Body init, MethodHandle.Body step, MethodHandle.Body test,
            MethodHandle.Body result) {}

    static MethodHandle general(MethodHandle[][] given) {
        if (given == null || given.length == 0) throw new IllegalArgumentException("null or no clauses passed");
        List<MethodHandle[]> rows = new ArrayList<>();
        List<Class<?>> variables = new ArrayList<>(), arguments = List.of();
        Class<?> result = void.class;
        for (MethodHandle[] row : given) {
            if (row == null || row.length > 4) {
                throw new IllegalArgumentException("a clause must have at most four handles");
            }
            rows.add(row = Arrays.copyOf(row, 4));
            if (variableOf(row) != void.class) variables.add(variableOf(row));
            if (row[RESULT] != null) result = row[RESULT].type.returnType();
        }
        if (rows.stream().allMatch(row -> row[TEST] == null)) throw new IllegalArgumentException("no predicate found");
        for (MethodHandle[] row : rows) {
            arguments = longest(longest(arguments, 0, row[INIT]), variables.size(), row[STEP], row[TEST], row[RESULT]);
        }
        List<Class<?>> all = joined(variables, arguments);
        List<Clause> clauses = new ArrayList<>();
        int slots = 0;
        for (MethodHandle[] row : rows) {
            Class<?> own = variableOf(row);
            clauses.add(
                    new Clause(own == void.class ? -1 : slots++, Conversions.zero(own), part(row[INIT], arguments, own),
                    part(row[STEP], all, own), part(row[TEST], all, boolean.class), part(row[RESULT], all, result)));
        }
        Object zero = Conversions.zero(result);
        return MethodHandle.of(MethodType.methodType(result, arguments), values ->
                run$(clauses, variables.size(), values, zero));
    }

    private static Class<?> variableOf(MethodHandle[] row) {
        MethodHandle giver = row[INIT] != null ? row[INIT] : row[STEP];
        return giver == null ? void.class : giver.type.returnType();
    }

    private static Object run$(List<Clause> clauses, int variables, Object[] arguments, Object zero) throws Throwable {
        Object[] state = Combinators.splice$(arguments, 0, 0, variables);
        for (Clause clause : clauses) {
            Object first = clause.init == null ? clause.zero : clause.init.call$(arguments.clone());
            if (clause.slot >= 0) state[clause.slot] = first;
        }
        while (true) {
            for (Clause clause : clauses) {
                Object next = clause.step == null ? null : clause.step.call$(state.clone());
                if (clause.step != null && clause.slot >= 0) state[clause.slot] = next;
                if (clause.test == null || (Boolean) clause.test.call$(state.clone())) continue;
                return clause.result == null ? zero : clause.result.call$(state);
            }
        }
    }

    /** The one variable of a simple loop: the result of its body, unless that is void. */
    private static List<Class<?>> variableOf(MethodHandle body) {
        return body.type.returnType() == void.class ? List.of() : List.of(body.type.returnType());
    }

    static MethodHandle conditional(MethodHandle init, MethodHandle test, MethodHandle body, boolean testsFirst) {
        Class<?> type = body.type.returnType();
        MethodHandle result = type == void.class ? null : MethodHandles.identity(type);
        if (!Combinators.takesAt(body.type, 0, variableOf(body))) {
            throw Combinators.mismatch("the body's types", body.type, type);
        }
        MethodHandle[] check = {null, null, Objects.requireNonNull(test), result}, work = {init, body};
        return general(testsFirst ? new MethodHandle[][] {check, work} : new MethodHandle[][] {work, check});
    }

    static MethodHandle counted(MethodHandle start, MethodHandle end, MethodHandle init, MethodHandle body) {
        List<Class<?>> leading = joined(variableOf(body), List.of(int.class));
        List<Class<?>> arguments = longest(longest(List.of(), leading.size(), body), 0, end, start);
        MethodHandle.Body first = part(Objects.requireNonNull(start), arguments, int.class);
        MethodHandle.Body limit = part(Objects.requireNonNull(end), arguments, int.class);
        return overItems(init, body, leading, arguments, values -> {
            int stop = (Integer) limit.call$(values.clone());
            return IntStream.range((Integer) first.call$(values), stop).iterator();
        });
    }

    static MethodHandle iterated(MethodHandle iterator, MethodHandle init, MethodHandle body) {
        int count = variableOf(body).size() + 1;
        if (body.type.parameterCount() < count) {
            throw new IllegalArgumentException("the body takes no element: " + body.type);
        }
        List<Class<?>> leading = joined(variableOf(body), List.of(body.type.parameterType(count - 1)));
        List<Class<?>> arguments = longest(longest(List.of(), count, body), 0, iterator);
        if (iterator == null && arguments.isEmpty()) arguments = List.of(Iterable.class);
        Class<?> source = iterator != null ? iterator.type.returnType() : arguments.get(0);
        if (!(iterator != null ? Iterator.class : Iterable.class).isAssignableFrom(source)) {
            throw new IllegalArgumentException("cannot iterate with " + source);
        }
        return overItems(init, body, leading, arguments,
                iterator != null ? part(iterator, arguments, source) : values -> ((Iterable<?>) values[0]).iterator());
    }

    /** {@code leading} is the variable, if there is one, and the item. {@code items} gives an iterator. */
    private static MethodHandle overItems(
            MethodHandle init, MethodHandle body, List<Class<?>> leading, List<Class<?>> arguments,
                    MethodHandle.Body items) {
        Class<?> type = body.type.returnType(), item = leading.get(leading.size() - 1);
        MethodHandle.Body first = part(init, arguments, type), step = part(body, joined(leading, arguments), type);
        int count = leading.size();
        return MethodHandle.of(MethodType.methodType(type, arguments), values -> {
            Iterator<?> iterator = (Iterator<?>) items.call$(values.clone());
            Object variable = first == null ? Conversions.zero(type) : first.call$(values.clone());
            while (iterator.hasNext()) {
                Object[] all = Combinators.splice$(values, 0, 0, count);
                all[0] = variable;
                all[count - 1] = Conversions.fit(iterator.next(), item);
                variable = step.call$(all);
            }
            return variable;
        });
    }
}
