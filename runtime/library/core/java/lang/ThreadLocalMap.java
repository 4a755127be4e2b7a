package java.lang;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/** One thread's values, in chained buckets. Those of variables that have died are dropped when one is added. */
final class ThreadLocalMap {
    static final Object ABSENT = new Object();

    private static final class Entry extends WeakReference<ThreadLocal<?>> {
        final int slot;
        Object value;
        Entry chain;

        Entry(ThreadLocal<?> variable, Object value, ReferenceQueue<ThreadLocal<?>> dead) {
            super(variable, dead);
            this.slot = variable.slot;
            this.value = value;
        }
    }

    private final ReferenceQueue<ThreadLocal<?>> dead = new ReferenceQueue<>();
    private Entry[] buckets = new Entry[16];
    private int size;

    private Entry find(ThreadLocal<?> variable) {
        Entry entry = buckets[variable.slot & buckets.length - 1];
        while (entry != null && !entry.refersTo(variable)) entry = entry.chain;
        return entry;
    }

    Object get(ThreadLocal<?> variable) {
        Entry entry = find(variable);
        return entry != null ? entry.value : ABSENT;
    }

    void put(ThreadLocal<?> variable, Object value) {
        Entry entry = find(variable);
        if (entry != null) {
            entry.value = value;
        } else if (value != ABSENT) {
            for (Entry stale; (stale = (Entry) dead.poll()) != null; size--) unlink(stale);
            if (size == buckets.length) grow();
            link(new Entry(variable, value, dead));
            size++;
        }
    }

    private void link(Entry entry) {
        int index = entry.slot & buckets.length - 1;
        entry.chain = buckets[index];
        buckets[index] = entry;
    }

    private void unlink(Entry stale) {
        int index = stale.slot & buckets.length - 1;
        if (buckets[index] == stale) buckets[index] = stale.chain;
        for (Entry entry = buckets[index]; entry != null; entry = entry.chain) {
            if (entry.chain == stale) entry.chain = stale.chain;
        }
    }

    private void grow() {
        Entry[] old = buckets;
        buckets = new Entry[2 * old.length];
        for (Entry entry : old) {
            for (Entry next; entry != null; entry = next) {
                next = entry.chain;
                link(entry);
            }
        }
    }

    /** For a map of inheritable variables: the values that a new thread starts with. */
    @SuppressWarnings("unchecked")
    ThreadLocalMap forChild() {
        ThreadLocalMap child = new ThreadLocalMap();
        for (Entry entry : buckets) {
            for (; entry != null; entry = entry.chain) {
                var variable = (InheritableThreadLocal<Object>) entry.get();
                if (variable != null && entry.value != ABSENT) child.put(variable, variable.childValue(entry.value));
            }
        }
        return child;
    }
}
