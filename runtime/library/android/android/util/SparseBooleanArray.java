package android.util;

import jdk.internal.core.android.app.SortedPairs;

/** A map from ints to booleans, in the order of its keys. */
public class SparseBooleanArray implements Cloneable {
    private SortedPairs<Boolean> pairs = new SortedPairs<>();

    public SparseBooleanArray() {}
    public SparseBooleanArray(int capacity) {}

    public boolean get(int key) { return get(key, false); }
    public boolean get(int key, boolean otherwise) { return pairs.get(key, otherwise); }
    public void put(int key, boolean value) { pairs.put(key, value); }
    public void append(int key, boolean value) { pairs.put(key, value); }
    public void delete(int key) { pairs.remove(key); }
    public void clear() { pairs.values.clear(); }
    public int size() { return pairs.values.size(); }
    public int indexOfKey(int key) { return pairs.indexOf(key); }
    public int keyAt(int index) { return (int) pairs.keyAt(index); }
    public boolean valueAt(int index) { return pairs.valueAt(index); }
    public void setValueAt(int index, boolean value) { pairs.setValueAt(index, value); }
    public void removeAt(int index) { pairs.removeAt(index); }
    public int indexOfValue(boolean value) { return pairs.values.indexOf(value); }

    @Override
    public SparseBooleanArray clone() {
        SparseBooleanArray copy = new SparseBooleanArray();
        copy.pairs = pairs.copy();
        return copy;
    }

    @Override
    public String toString() { return pairs.toString(); }
}
