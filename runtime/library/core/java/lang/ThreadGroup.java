package java.lang;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A named set of threads, in a tree. */
public class ThreadGroup implements Thread.UncaughtExceptionHandler {
    /** A parent does not keep its subgroups alive. */
    private static final class Subgroup extends WeakReference<ThreadGroup> {
        Subgroup older;

        Subgroup(ThreadGroup group, Subgroup older) {
            super(group);
            this.older = older;
        }
    }

    static final ThreadGroup SYSTEM = new ThreadGroup();
    static final ThreadGroup MAIN = new ThreadGroup(SYSTEM, "main");

    private final ThreadGroup parent;
    private final String name;
    private volatile int maxPriority = Thread.MAX_PRIORITY;
    private volatile boolean daemon;
    private Subgroup newest;

    private ThreadGroup() {
        parent = null;
        name = "system";
    }

    public ThreadGroup(String name) { this(Thread.currentThread().group(), name); }

    public ThreadGroup(ThreadGroup parent, String name) {
        this.parent = Objects.requireNonNull(parent);
        this.name = name;
        maxPriority = parent.maxPriority;
        daemon = parent.daemon;
        parent.add(this);
    }

    private synchronized void add(ThreadGroup group) {
        newest = new Subgroup(group, newest);
        for (Subgroup link = newest; link != null; link = link.older) {
            while (link.older != null && link.older.refersTo(null)) link.older = link.older.older;
        }
    }

    private synchronized List<ThreadGroup> subgroups(boolean recurse) {
        List<ThreadGroup> groups = new ArrayList<>();
        for (Subgroup link = newest; link != null; link = link.older) {
            ThreadGroup group = link.get();
            if (group != null) groups.add(0, group);
        }
        for (int i = 0, direct = groups.size(); recurse && i < direct; i++) groups.addAll(groups.get(i).subgroups(true));
        return groups;
    }

    public final String getName() { return name; }

    public final ThreadGroup getParent() { return parent; }

    public final boolean parentOf(ThreadGroup group) {
        while (group != null && group != this) group = group.parent;
        return group != null;
    }

    public final int getMaxPriority() { return maxPriority; }

    public final void setMaxPriority(int priority) {
        if (priority < Thread.MIN_PRIORITY || priority > Thread.MAX_PRIORITY) return;
        maxPriority = parent == null ? priority : Math.min(priority, parent.maxPriority);
        for (ThreadGroup group : subgroups(false)) group.setMaxPriority(priority);
    }

    public final boolean isDaemon() { return daemon; }

    public final void setDaemon(boolean on) { daemon = on; }

    public boolean isDestroyed() { return false; }

    /** Does nothing, as since Java 19. */
    public final void destroy() {}

    public final void checkAccess() {}

    public int activeCount() { return LiveThreads.in(this, true).length; }

    public int activeGroupCount() { return subgroups(true).size(); }

    public int enumerate(Thread[] threads) { return enumerate(threads, true); }

    public int enumerate(Thread[] threads, boolean recurse) { return fill(threads, LiveThreads.in(this, recurse)); }

    public int enumerate(ThreadGroup[] groups) { return enumerate(groups, true); }

    public int enumerate(ThreadGroup[] groups, boolean recurse) { return fill(groups, subgroups(recurse).toArray()); }

    private static int fill(Object[] out, Object[] found) {
        int count = Math.min(out.length, found.length);
        System.arraycopy(found, 0, out, 0, count);
        return count;
    }

    public final void interrupt() {
        for (Thread thread : LiveThreads.in(this, true)) thread.interrupt();
    }

    public void list() { list(""); }

    private void list(String indent) {
        System.out.println(indent + this);
        for (Thread thread : LiveThreads.in(this, false)) System.out.println(indent + "    " + thread);
        for (ThreadGroup group : subgroups(false)) group.list(indent + "    ");
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        Thread.UncaughtExceptionHandler next = parent != null ? parent : Thread.getDefaultUncaughtExceptionHandler();
        if (next != null) {
            next.uncaughtException(thread, thrown);
        } else if (!(thrown instanceof ThreadDeath)) {
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            thrown.printStackTrace(System.err);
        }
    }

    @Override
    public String toString() { return getClass().getName() + "[name=" + name + ",maxpri=" + maxPriority + "]"; }

    public final void stop() { throw new UnsupportedOperationException(); }
    public final void suspend() { throw new UnsupportedOperationException(); }
    public final void resume() { throw new UnsupportedOperationException(); }
}
