package jdk.internal.vm;

/** An executor that hears when its threads start and end, since JDK 21. */
public abstract class ThreadContainer {
    protected ThreadContainer(boolean isShared) {}

    protected void onStart(Thread thread) {}

    protected void onExit(Thread thread) {}

    public final void add(Thread thread) { onStart(thread); }

    public final void remove(Thread thread) { onExit(thread); }
}
