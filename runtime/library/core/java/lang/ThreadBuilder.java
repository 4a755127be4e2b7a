package java.lang;

import java.util.Objects;
import java.util.concurrent.ThreadFactory;

/** The settings that both kinds of {@link Thread.Builder} have. {@code B} is the kind. */
abstract class ThreadBuilder<B extends Thread.Builder> implements Cloneable {
    private static final long NO_COUNTER = -1;

    private String name;
    private long counter = NO_COUNTER;
    private Thread.UncaughtExceptionHandler handler;
    boolean inheritsLocals = true;

    abstract B self();

    /** The name is null if none was given. */
    abstract Thread create(Runnable task, String name);

    public B name(String name) {
        this.name = Objects.requireNonNull(name);
        counter = NO_COUNTER;
        return self();
    }

    public B name(String prefix, long first) {
        if (first < 0) throw new IllegalArgumentException("'start' is negative");
        name = Objects.requireNonNull(prefix);
        counter = first;
        return self();
    }

    public B inheritInheritableThreadLocals(boolean inherit) {
        inheritsLocals = inherit;
        return self();
    }

    public B uncaughtExceptionHandler(Thread.UncaughtExceptionHandler handler) {
        this.handler = Objects.requireNonNull(handler);
        return self();
    }

    public synchronized Thread unstarted(Runnable task) {
        Thread thread = create(Objects.requireNonNull(task), counter == NO_COUNTER ? name : name + counter++);
        thread.setUncaughtExceptionHandler(handler);
        return thread;
    }

    public Thread start(Runnable task) {
        Thread thread = unstarted(task);
        thread.start();
        return thread;
    }

    public ThreadFactory factory() {
        try {
            return ((ThreadBuilder<?>) clone())::unstarted;
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    static final class Platform extends ThreadBuilder<Thread.Builder.OfPlatform> implements Thread.Builder.OfPlatform {
        private ThreadGroup group;
        private Boolean daemon;
        private int priority;
        private long stackSize;

        @Override
        OfPlatform self() { return this; }

        @Override
        Thread create(Runnable task, String name) {
            Thread thread = new Thread(group, task, name != null ? name : LiveThreads.nextName(), stackSize, inheritsLocals);
            if (daemon != null) thread.setDaemon(daemon);
            if (priority != 0) thread.setPriority(priority);
            return thread;
        }

        @Override
        public OfPlatform group(ThreadGroup group) {
            this.group = Objects.requireNonNull(group);
            return this;
        }

        @Override
        public OfPlatform daemon(boolean on) {
            daemon = on;
            return this;
        }

        @Override
        public OfPlatform priority(int priority) {
            if (priority < Thread.MIN_PRIORITY || priority > Thread.MAX_PRIORITY) throw new IllegalArgumentException();
            this.priority = priority;
            return this;
        }

        @Override
        public OfPlatform stackSize(long size) {
            if (size < 0) throw new IllegalArgumentException();
            stackSize = size;
            return this;
        }
    }

    static final class Virtual extends ThreadBuilder<Thread.Builder.OfVirtual> implements Thread.Builder.OfVirtual {
        private static final ThreadGroup GROUP = new ThreadGroup(ThreadGroup.SYSTEM, "VirtualThreads");

        @Override
        OfVirtual self() { return this; }

        @Override
        Thread create(Runnable task, String name) {
            Thread thread = new Thread(GROUP, task, name != null ? name : "", 0, inheritsLocals);
            thread.setDaemon(true);
            thread.setPriority(Thread.NORM_PRIORITY);
            thread.isVirtual = true;
            return thread;
        }
    }
}
