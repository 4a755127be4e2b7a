package android.util;

import jdk.internal.core.android.app.SortedPairs;

/** A map from ints to ints, in the order of its keys. */
public class SparseIntArray implements Cloneable {
    private SortedPairs<Integer> pairs = new SortedPairs<>();

    public SparseIntArray() {}
    public SparseIntArray(int capacity) {}

    public int get(int key) { return get(key, 0); }
    public int get(int key, int otherwise) { return pairs.get(key, otherwise); }
    public void put(int key, int value) { pairs.put(key, value); }
    public void append(int key, int value) { pairs.put(key, value); }
    public void delete(int key) { pairs.remove(key); }
    public void clear() { pairs.values.clear(); }
    public int size() { return pairs.values.size(); }
    public int indexOfKey(int key) { return pairs.indexOf(key); }
    public int keyAt(int index) { return (int) pairs.keyAt(index); }
    public int valueAt(int index) { return pairs.valueAt(index); }
    public void setValueAt(int index, int value) { pairs.setValueAt(index, value); }
    public void removeAt(int index) { pairs.removeAt(index); }
    public int indexOfValue(int value) { return pairs.values.indexOf(value); }

    @Override
    public SparseIntArray clone() {
        SparseIntArray copy = new SparseIntArray();
        copy.pairs = pairs.copy();
        return copy;
    }

    @Override
    public String toString() { return pairs.toString(); }
}
