package jdk.internal.vm;

import jdk.internal.access.SharedSecrets;

/** The threads of a pool. The JDK lists them for thread dumps, which this VM does not make. */
public class SharedThreadContainer extends ThreadContainer implements AutoCloseable {
    private volatile boolean isClosed;

    private SharedThreadContainer() { super(true); }

    public static SharedThreadContainer create(String name) { return new SharedThreadContainer(); }

    public void start(Thread thread) {
        if (isClosed) throw new IllegalStateException();
        SharedSecrets.getJavaLangAccess().start(thread, this);
    }

    @Override
    public void close() { isClosed = true; }
}
