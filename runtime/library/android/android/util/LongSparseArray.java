package android.util;

import jdk.internal.core.android.app.SortedPairs;

/** A map from longs to objects, in the order of its keys. */
public class LongSparseArray<E> implements Cloneable {
    private SortedPairs<E> pairs = new SortedPairs<>();

    public LongSparseArray() {}
    public LongSparseArray(int capacity) {}

    public E get(long key) { return get(key, null); }
    public E get(long key, E otherwise) { return pairs.get(key, otherwise); }
    public void put(long key, E value) { pairs.put(key, value); }
    public void append(long key, E value) { pairs.put(key, value); }
    public void delete(long key) { pairs.remove(key); }
    public void remove(long key) { delete(key); }
    public void clear() { pairs.values.clear(); }
    public int size() { return pairs.values.size(); }
    public int indexOfKey(long key) { return pairs.indexOf(key); }
    public long keyAt(int index) { return pairs.keyAt(index); }
    public E valueAt(int index) { return pairs.valueAt(index); }
    public void setValueAt(int index, E value) { pairs.setValueAt(index, value); }
    public void removeAt(int index) { pairs.removeAt(index); }

    /** It compares by identity. */
    public int indexOfValue(E value) {
        for (int i = 0; i < size(); i++) {
            if (valueAt(i) == value) return i;
        }
        return -1;
    }

    @Override
    public LongSparseArray<E> clone() {
        LongSparseArray<E> copy = new LongSparseArray<>();
        copy.pairs = pairs.copy();
        return copy;
    }

    @Override
    public String toString() { return pairs.toString(); }
}
