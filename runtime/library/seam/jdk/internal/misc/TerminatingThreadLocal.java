package jdk.internal.misc;

import jdk.internal.access.SharedSecrets;

/** A variable of each thread that hears when the thread ends. The JDK's channels keep direct buffers in one. */
public class TerminatingThreadLocal<T> extends ThreadLocal<T> {
    private final ThreadLocal<Object> isWatched = new ThreadLocal<>();

    protected void threadTerminated(T value) {}

    private void watch() {
        if (isWatched.get() != null) return;
        isWatched.set(Boolean.TRUE);
        SharedSecrets.getJavaLangAccess().atThreadExit(() -> threadTerminated(get()));
    }

    @Override
    public T get() {
        watch();
        return super.get();
    }

    @Override
    public void set(T value) {
        watch();
        super.set(value);
    }

    public boolean isPresent() { return isWatched.get() != null; }
}
