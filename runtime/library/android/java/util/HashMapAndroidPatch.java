package java.util;

/** A copy of a map or a set gets room for one more entry than newer JDKs give it. The room decides the order. */
abstract class HashMapAndroidPatch<K, V> {
    private static final int LARGEST_TABLE = 1 << 30;

    private transient HashMap.Node<K, V>[] table;
    private int threshold;
    private float loadFactor;

    private native void putMapEntries$(Map<? extends K, ? extends V> entries, boolean evict);

    final void putMapEntries(Map<? extends K, ? extends V> entries, boolean evict) {
        if (table == null && !entries.isEmpty()) {
            int wanted = (int) Math.min(entries.size() / loadFactor + 1, LARGEST_TABLE);
            if (wanted > threshold) threshold = HashMap.tableSizeFor(wanted);
        }
        putMapEntries$(entries, evict);
    }
}
