package java.lang;

import java.util.Objects;
import java.util.Properties;
import jdk.internal.core.Host;
import jdk.internal.misc.VM;

/**
 * The system properties. They live in a list until a program asks for the JDK's
 * {@link Properties}, so that reading one needs no JDK.
 */
final class SystemProperties {
    private static final class Entry {
        final String key;
        final Entry next;
        /** Null once it is cleared. */
        String value;

        Entry(String key, String value, Entry next) {
            this.key = key;
            this.value = value;
            this.next = next;
        }
    }

    private static final int FIRST_CLASS_VERSION = 45;

    /** Stands for a folder that the program may not know. */
    private static final String NOWHERE = "/nonexistent";

    private static Entry entries = defaults();
    private static Properties shared;

    private SystemProperties() {}

    /** Keys and values in turn. */
    private static String[] ofPlatform() {
        String version = Integer.toString(VM.javaVersion());
        return new String[] {
            "java.version", version,
            "java.runtime.version", version,
            "java.specification.version", version,
            "java.specification.name", "Java Platform API Specification",
            "java.specification.vendor", "Oracle Corporation",
            "java.class.version", VM.javaVersion() + FIRST_CLASS_VERSION - 1 + ".0",
            "java.vm.version", version,
            "java.vm.specification.name", "Java Virtual Machine Specification",
            "java.vm.specification.vendor", "Oracle Corporation",
            "java.vm.specification.version", version,
            "java.vendor", "dexlift",
            "java.runtime.name", "dexlift",
            "java.vm.name", "dexlift",
            "java.vm.vendor", "dexlift",
            "java.vm.info", "mixed mode",
            "java.awt.headless", "true",
        };
    }

    private static Entry defaults() {
        String[] common = {
            "java.home", NOWHERE,
            "java.library.path", "",
            "user.home", NOWHERE,
            "user.name", "?",
            "os.name", "Linux",
            "os.version", "unknown",
            "file.separator", "/",
            "path.separator", ":",
            "line.separator", "\n",
            "file.encoding", "UTF-8",
            "native.encoding", "UTF-8",
            "sun.jnu.encoding", "UTF-8",
            "sun.arch.data.model", "64",
            "sun.cpu.endian", "little",
            "stdin.encoding", "UTF-8",
            "stdout.encoding", "UTF-8",
            "stderr.encoding", "UTF-8",
            "user.language", "en",
            "user.country", "US",
            "user.timezone", "UTC",
        };
        Entry list = null;
        for (String[] pairs : new String[][] {common, ofPlatform(), Host.properties()}) {
            for (int i = 0; i < pairs.length; i += 2) {
                Entry known = list;
                while (known != null && !known.key.equals(pairs[i])) known = known.next;
                if (known == null) known = list = new Entry(pairs[i], null, list);
                known.value = pairs[i + 1];
            }
        }
        return list;
    }

    private static Entry find(String key) {
        if (Objects.requireNonNull(key, "key can't be null").isEmpty()) {
            throw new IllegalArgumentException("key can't be empty");
        }
        Entry entry = entries;
        while (entry != null && !entry.key.equals(key)) entry = entry.next;
        return entry;
    }

    static synchronized String get(String key) {
        Entry entry = find(key);
        if (shared != null) return shared.getProperty(key);
        return entry == null ? null : entry.value;
    }

    static String getIfNamed(String key) { return key == null || key.isEmpty() ? null : get(key); }

    /** Sets a property, or clears it if the value is null, and returns what it was. */
    static synchronized String set(String key, String value) {
        Entry entry = find(key);
        if (shared != null) return (String) (value == null ? shared.remove(key) : shared.setProperty(key, value));
        if (entry == null) entry = entries = new Entry(key, null, entries);
        String old = entry.value;
        entry.value = value;
        return old;
    }

    static synchronized Properties all() {
        if (shared == null) {
            Properties properties = new Properties();
            for (Entry entry = entries; entry != null; entry = entry.next) {
                if (entry.value != null) properties.setProperty(entry.key, entry.value);
            }
            shared = properties;
        }
        return shared;
    }

    static synchronized void replace(Properties properties) {
        entries = defaults();
        shared = properties;
    }
}
