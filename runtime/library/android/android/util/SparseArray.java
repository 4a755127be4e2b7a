package android.util;

import jdk.internal.core.android.app.SortedPairs;

/** A map from ints to objects, in the order of its keys. */
public class SparseArray<E> implements Cloneable {
    private SortedPairs<E> pairs = new SortedPairs<>();

    public SparseArray() {}
    public SparseArray(int capacity) {}

    public E get(int key) { return get(key, null); }
    public E get(int key, E otherwise) { return pairs.get(key, otherwise); }
    public void put(int key, E value) { pairs.put(key, value); }
    public void append(int key, E value) { pairs.put(key, value); }
    public void delete(int key) { pairs.remove(key); }
    public void remove(int key) { delete(key); }
    public boolean contains(int key) { return indexOfKey(key) >= 0; }
    public void clear() { pairs.values.clear(); }
    public int size() { return pairs.values.size(); }
    public int indexOfKey(int key) { return pairs.indexOf(key); }
    public int keyAt(int index) { return (int) pairs.keyAt(index); }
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
    public SparseArray<E> clone() {
        SparseArray<E> copy = new SparseArray<>();
        copy.pairs = pairs.copy();
        return copy;
    }

    @Override
    public String toString() { return pairs.toString(); }
}
