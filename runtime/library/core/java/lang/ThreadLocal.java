package java.lang;

import java.util.Objects;
import java.util.function.Supplier;

/** A variable with one value for each thread. */
public class ThreadLocal<T> {
    private static int count;

    /** Consecutive variables take consecutive slots of a thread's table. */
    final int slot = nextSlot();

    public ThreadLocal() {}

    private static synchronized int nextSlot() { return count++; }

    public static <S> ThreadLocal<S> withInitial(Supplier<? extends S> supplier) {
        Objects.requireNonNull(supplier);
        return new ThreadLocal<>() {
            @Override
            protected S initialValue() { return supplier.get(); }
        };
    }

    protected T initialValue() { return null; }

    @SuppressWarnings("unchecked")
    public T get() {
        Object value = map().get(this);
        if (value != ThreadLocalMap.ABSENT) return (T) value;
        T initial = initialValue();
        map().put(this, initial);
        return initial;
    }

    public void set(T value) { map().put(this, value); }

    public void remove() { map().put(this, ThreadLocalMap.ABSENT); }

    ThreadLocalMap map() {
        Thread thread = Thread.currentThread();
        if (thread.threadLocals == null) thread.threadLocals = new ThreadLocalMap();
        return thread.threadLocals;
    }
}
