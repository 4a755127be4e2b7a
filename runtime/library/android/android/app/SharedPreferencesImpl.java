package android.app;

import android.content.SharedPreferences;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** Preferences in memory. They start empty, as after an installation. Listeners run on the thread that commits. */
final class SharedPreferencesImpl implements SharedPreferences {
    private final Map<String, Object> values = new HashMap<>();
    private final Set<OnSharedPreferenceChangeListener> listeners = new CopyOnWriteArraySet<>();

    private synchronized Object get(String key, Object otherwise) { return values.getOrDefault(key, otherwise); }

    public synchronized Map<String, ?> getAll() { return new HashMap<>(values); }
    public synchronized boolean contains(String key) { return values.containsKey(key); }
    public String getString(String key, String otherwise) { return (String) get(key, otherwise); }
    public int getInt(String key, int otherwise) { return (Integer) get(key, otherwise); }
    public long getLong(String key, long otherwise) { return (Long) get(key, otherwise); }
    public float getFloat(String key, float otherwise) { return (Float) get(key, otherwise); }
    public boolean getBoolean(String key, boolean otherwise) { return (Boolean) get(key, otherwise); }

    @SuppressWarnings("unchecked")
    public Set<String> getStringSet(String key, Set<String> otherwise) { return (Set<String>) get(key, otherwise); }

    public Editor edit() { return new EditorImpl(); }
    public void registerOnSharedPreferenceChangeListener(OnSharedPreferenceChangeListener it) { listeners.add(it); }

    public void unregisterOnSharedPreferenceChangeListener(OnSharedPreferenceChangeListener it) {
        listeners.remove(it);
    }

    private final class EditorImpl implements Editor {
        /** Null stands for a removal. */
        private final Map<String, Object> edits = new HashMap<>();
        private boolean clears;

        private synchronized Editor put(String key, Object value) {
            edits.put(key, value);
            return this;
        }

        public Editor putString(String key, String value) { return put(key, value); }
        public Editor putInt(String key, int value) { return put(key, value); }
        public Editor putLong(String key, long value) { return put(key, value); }
        public Editor putFloat(String key, float value) { return put(key, value); }
        public Editor putBoolean(String key, boolean value) { return put(key, value); }
        public Editor remove(String key) { return put(key, null); }

        public Editor putStringSet(String key, Set<String> set) {
            return put(key, set == null ? null : new HashSet<>(set));
        }

        public synchronized Editor clear() {
            clears = true;
            return this;
        }

        public boolean commit() {
            apply();
            return true;
        }

        public void apply() {
            for (String key : store()) {
                for (var listener : listeners) listener.onSharedPreferenceChanged(SharedPreferencesImpl.this, key);
            }
        }

        /** Clears first, whenever that was asked for. Gives the keys that changed, after null for the clearing. */
        private synchronized List<String> store() {
            List<String> changed = new ArrayList<>();
            synchronized (SharedPreferencesImpl.this) {
                if (clears) values.clear();
                for (var edit : edits.entrySet()) {
                    Object value = edit.getValue();
                    Object old = value == null ? values.remove(edit.getKey()) : values.put(edit.getKey(), value);
                    if (!Objects.equals(old, value)) changed.add(0, edit.getKey());
                }
            }
            if (clears) changed.add(0, null);
            edits.clear();
            clears = false;
            return changed;
        }
    }
}
