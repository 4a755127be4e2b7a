package android.os;

import android.util.ArrayMap;
import java.util.Set;

/** Values by name. A value of the wrong type counts as absent. */
public class BaseBundle {
    final ArrayMap<String, Object> values = new ArrayMap<>();

    BaseBundle() {}

    @SuppressWarnings("unchecked")
    final <T> T get(String key, Class<?> type, T otherwise) {
        Object value = values.get(key);
        return type.isInstance(value) ? (T) value : otherwise;
    }

    public Object get(String key) { return values.get(key); }
    public int size() { return values.size(); }
    public boolean isEmpty() { return values.isEmpty(); }
    public boolean containsKey(String key) { return values.containsKey(key); }
    public Set<String> keySet() { return values.keySet(); }
    public void remove(String key) { values.remove(key); }
    public void clear() { values.clear(); }

    public void putBoolean(String key, boolean value) { values.put(key, value); }
    public boolean getBoolean(String key) { return getBoolean(key, false); }
    public boolean getBoolean(String key, boolean otherwise) { return get(key, Boolean.class, otherwise); }

    public void putInt(String key, int value) { values.put(key, value); }
    public int getInt(String key) { return getInt(key, 0); }
    public int getInt(String key, int otherwise) { return get(key, Integer.class, otherwise); }

    public void putLong(String key, long value) { values.put(key, value); }
    public long getLong(String key) { return getLong(key, 0); }
    public long getLong(String key, long otherwise) { return get(key, Long.class, otherwise); }

    public void putDouble(String key, double value) { values.put(key, value); }
    public double getDouble(String key) { return getDouble(key, 0); }
    public double getDouble(String key, double otherwise) { return get(key, Double.class, otherwise); }

    public void putString(String key, String value) { values.put(key, value); }
    public String getString(String key) { return getString(key, null); }
    public String getString(String key, String otherwise) { return get(key, String.class, otherwise); }

    public void putBooleanArray(String key, boolean[] value) { values.put(key, value); }
    public boolean[] getBooleanArray(String key) { return get(key, boolean[].class, null); }
    public void putIntArray(String key, int[] value) { values.put(key, value); }
    public int[] getIntArray(String key) { return get(key, int[].class, null); }
    public void putLongArray(String key, long[] value) { values.put(key, value); }
    public long[] getLongArray(String key) { return get(key, long[].class, null); }
    public void putDoubleArray(String key, double[] value) { values.put(key, value); }
    public double[] getDoubleArray(String key) { return get(key, double[].class, null); }
    public void putStringArray(String key, String[] value) { values.put(key, value); }
    public String[] getStringArray(String key) { return get(key, String[].class, null); }
}
