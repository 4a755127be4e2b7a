package java.util;

import java.util.function.Consumer;

/** A cursor over elements. It is here because {@link Iterable} is of no use without it. */
public interface Iterator<E> {
    boolean hasNext();

    E next();

    default void remove() { throw new UnsupportedOperationException("remove"); }

    default void forEachRemaining(Consumer<? super E> action) {
        Objects.requireNonNull(action);
        while (hasNext()) action.accept(next());
    }
}
