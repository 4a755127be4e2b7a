package android.util;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A map that is ordered by the hash codes of its keys, and then by insertion. */
public final class ArrayMap<K, V> extends AbstractMap<K, V> {
    private final List<Entry<K, V>> entries = new ArrayList<>();

    public ArrayMap() {}
    public ArrayMap(int capacity) {}

    public ArrayMap(ArrayMap<K, V> other) {
        if (other != null) putAll(other);
    }

    public K keyAt(int index) { return entries.get(index).getKey(); }
    public V valueAt(int index) { return entries.get(index).getValue(); }
    public V setValueAt(int index, V value) { return entries.get(index).setValue(value); }
    public V removeAt(int index) { return entries.remove(index).getValue(); }
    public void ensureCapacity(int capacity) {}
    public void putAll(ArrayMap<? extends K, ? extends V> other) { super.putAll(other); }

    /** If the key is absent, the complement of the index that it would get. */
    public int indexOfKey(Object key) {
        int hash = Objects.hashCode(key), index = 0;
        for (int end = entries.size(); index < end; ) {
            int middle = index + end >>> 1;
            if (Objects.hashCode(keyAt(middle)) < hash) index = middle + 1;
            else end = middle;
        }
        for (; index < entries.size() && Objects.hashCode(keyAt(index)) == hash; index++) {
            if (Objects.equals(key, keyAt(index))) return index;
        }
        return ~index;
    }

    @Override
    public boolean containsKey(Object key) { return indexOfKey(key) >= 0; }

    @Override
    public V get(Object key) {
        int index = indexOfKey(key);
        return index < 0 ? null : valueAt(index);
    }

    @Override
    public V put(K key, V value) {
        int index = indexOfKey(key);
        if (index >= 0) return setValueAt(index, value);
        entries.add(~index, new SimpleEntry<>(key, value));
        return null;
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            public Iterator<Entry<K, V>> iterator() { return entries.iterator(); }
            public int size() { return entries.size(); }
        };
    }
}
