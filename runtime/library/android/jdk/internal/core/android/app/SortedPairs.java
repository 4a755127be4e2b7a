package jdk.internal.core.android.app;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Values in the order of their numeric keys: what each of Android's sparse arrays holds. */
public final class SortedPairs<V> {
    private long[] keys = new long[4];
    public final List<V> values = new ArrayList<>();

    /** If the key is absent, the complement of the index that it would get. */
    public int indexOf(long key) { return Arrays.binarySearch(keys, 0, values.size(), key); }

    public long keyAt(int index) { return keys[checked(index)]; }
    public V valueAt(int index) { return values.get(checked(index)); }
    public void setValueAt(int index, V value) { values.set(checked(index), value); }

    public V get(long key, V otherwise) {
        int index = indexOf(key);
        return index < 0 ? otherwise : values.get(index);
    }

    public void put(long key, V value) {
        int index = indexOf(key), size = values.size();
        if (index >= 0) {
            values.set(index, value);
            return;
        }
        if (size == keys.length) keys = Arrays.copyOf(keys, 2 * size);
        System.arraycopy(keys, ~index, keys, ~index + 1, size - ~index);
        keys[~index] = key;
        values.add(~index, value);
    }

    public void remove(long key) {
        int index = indexOf(key);
        if (index >= 0) removeAt(index);
    }

    public void removeAt(int index) {
        values.remove(checked(index));
        System.arraycopy(keys, index + 1, keys, index, values.size() - index);
    }

    public SortedPairs<V> copy() {
        SortedPairs<V> copy = new SortedPairs<>();
        copy.keys = keys.clone();
        copy.values.addAll(values);
        return copy;
    }

    private int checked(int index) {
        if (index < 0 || index >= values.size()) throw new ArrayIndexOutOfBoundsException(index);
        return index;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        for (int i = 0; i < values.size(); i++) text.add(keys[i] + "=" + values.get(i));
        return text.toString();
    }
}
