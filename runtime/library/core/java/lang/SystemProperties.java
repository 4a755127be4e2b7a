package java.lang;

import java.util.Objects;
import java.util.Properties;
import jdk.internal.misc.VM;

/**
 * The system properties. They tell nothing about the host. They live in a list until a program asks for the JDK's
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

    private static Entry entries = defaults();
    private static Properties shared;

    private SystemProperties() {}

    private static Entry defaults() {
        String version = Integer.toString(VM.javaVersion());
        String[] pairs = {
            "java.version", version,
            "java.specification.version", version,
            "java.specification.name", "Java Platform API Specification",
            "java.class.version", VM.javaVersion() + FIRST_CLASS_VERSION - 1 + ".0",
            "java.home", "/jdk",
            "java.runtime.version", version,
            "java.vm.version", version,
            "java.vm.specification.name", "Java Virtual Machine Specification",
            "java.vendor", "dexlift",
            "java.runtime.name", "dexlift",
            "java.vm.name", "dexlift",
            "java.vm.vendor", "dexlift",
            "java.vm.specification.version", version,
            "java.class.path", "",
            "java.util.logging.config.file", "/jdk/conf/logging.properties",
            "java.io.tmpdir", "/tmp",
            "user.dir", "/",
            "os.name", "Linux",
            "file.separator", "/",
            "path.separator", ":",
            "line.separator", "\n",
            "file.encoding", "UTF-8",
            "native.encoding", "UTF-8",
            "sun.jnu.encoding", "UTF-8",
            "sun.arch.data.model", "64",
            "stdin.encoding", "UTF-8",
            "stdout.encoding", "UTF-8",
            "stderr.encoding", "UTF-8",
            "user.language", "en",
            "user.country", "US",
            "user.timezone", "UTC",
        };
        Entry list = null;
        for (int i = 0; i < pairs.length; i += 2) list = new Entry(pairs[i], pairs[i + 1], list);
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
