package java.lang;

/** A thread-local variable whose value a new thread takes from the one that makes it. */
public class InheritableThreadLocal<T> extends ThreadLocal<T> {
    public InheritableThreadLocal() {}

    protected T childValue(T parentValue) { return parentValue; }

    @Override
    final ThreadLocalMap map() {
        Thread thread = Thread.currentThread();
        if (thread.inheritableThreadLocals == null) thread.inheritableThreadLocals = new ThreadLocalMap();
        return thread.inheritableThreadLocals;
    }
}
