package java.lang;

import java.io.Console;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.channels.Channel;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.ResourceBundle;
import java.util.function.Supplier;
import jdk.internal.core.Host;
import jdk.internal.core.Identity;
import jdk.internal.core.Refusal;
import jdk.internal.core.StandardInput;
import jdk.internal.core.StandardOutput;
import jdk.internal.misc.VM;

/** The standard streams, the clocks and the properties. A guest has no console. */
public final class System {
    // Not final, because the setters below change them and compiled code trusts final fields.
    public static InputStream in = new StandardInput();
    public static PrintStream out = new PrintStream(new StandardOutput(StandardOutput.OUT));
    public static PrintStream err = new PrintStream(new StandardOutput(StandardOutput.ERR));

    private System() {}

    public static void setIn(InputStream stream) { in = stream; }

    public static void setOut(PrintStream stream) { out = stream; }

    public static void setErr(PrintStream stream) { err = stream; }

    public static Console console() { return null; }

    public static native long currentTimeMillis();

    public static native long nanoTime();

    public static native void arraycopy(Object source, int from, Object destination, int to, int length);

    public static int identityHashCode(Object object) { return object == null ? 0 : Identity.hash(object); }

    public static String lineSeparator() { return "\n"; }

    public static Properties getProperties() { return SystemProperties.all(); }

    public static void setProperties(Properties properties) { SystemProperties.replace(properties); }

    public static String getProperty(String key) { return SystemProperties.get(key); }

    public static String getProperty(String key, String fallback) {
        String value = getProperty(key);
        return value != null ? value : fallback;
    }

    public static String setProperty(String key, String value) {
        return SystemProperties.set(key, Objects.requireNonNull(value));
    }

    public static String clearProperty(String key) { return SystemProperties.set(key, null); }

    public static String getenv(String name) {
        String[] pairs = Host.environment();
        Objects.requireNonNull(name);
        for (int i = pairs.length - 2; i >= 0; i -= 2) {
            if (name.equals(pairs[i])) return pairs[i + 1];
        }
        return null;
    }

    public static Map<String, String> getenv() {
        Map<String, String> all = new HashMap<>();
        String[] pairs = Host.environment();
        for (int i = 0; i < pairs.length; i += 2) all.put(pairs[i], pairs[i + 1]);
        return Collections.unmodifiableMap(all);
    }

    public static Channel inheritedChannel() { return null; }

    @SuppressWarnings("removal")
    public static SecurityManager getSecurityManager() { return null; }

    @SuppressWarnings("removal")
    public static void setSecurityManager(SecurityManager manager) {
        if (VM.javaVersion() < 24) Refusal.note("a security manager");
        throw new UnsupportedOperationException("Setting a Security Manager is not supported");
    }

    public static void exit(int status) { Runtime.getRuntime().exit(status); }

    public static void gc() { Runtime.getRuntime().gc(); }

    public static void runFinalization() { Runtime.getRuntime().runFinalization(); }

    public static void load(String path) { Unsupported.loadLibrary(path); }

    public static void loadLibrary(String name) { Unsupported.loadLibrary(name); }

    public static String mapLibraryName(String name) { return "lib".concat(name).concat(".so"); }

    public static Logger getLogger(String name) { return SystemLoggers.named(name); }

    public static Logger getLogger(String name, ResourceBundle bundle) { return SystemLoggers.localized(name, bundle); }

    public interface Logger {
        enum Level {
            ALL(Integer.MIN_VALUE), TRACE(400), DEBUG(500), INFO(800), WARNING(900), ERROR(1000), OFF(Integer.MAX_VALUE);

            private final int severity;

            Level(int severity) { this.severity = severity; }

            public final String getName() { return name(); }

            public final int getSeverity() { return severity; }
        }

        String getName();

        boolean isLoggable(Level level);

        void log(Level level, ResourceBundle bundle, String message, Throwable thrown);

        void log(Level level, ResourceBundle bundle, String format, Object... arguments);

        default void log(Level level, String message) { log(level, message, (Object[]) null); }

        default void log(Level level, String message, Throwable thrown) { log(level, null, message, thrown); }

        default void log(Level level, String format, Object... arguments) { log(level, null, format, arguments); }

        default void log(Level level, Object subject) {
            Objects.requireNonNull(subject);
            if (isLoggable(Objects.requireNonNull(level))) log(level, null, subject.toString(), (Object[]) null);
        }

        default void log(Level level, Supplier<String> message) {
            Objects.requireNonNull(message);
            if (isLoggable(Objects.requireNonNull(level))) log(level, null, message.get(), (Object[]) null);
        }

        default void log(Level level, Supplier<String> message, Throwable thrown) {
            Objects.requireNonNull(message);
            if (isLoggable(Objects.requireNonNull(level))) log(level, null, message.get(), thrown);
        }
    }
}
