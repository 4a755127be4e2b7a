package java.lang;

import java.util.Objects;
import java.util.ResourceBundle;

/** The JDK's bridge from system loggers to {@code java.util.logging}, whose module javac does not let us name. */
final class SystemLoggers {
    private SystemLoggers() {}

    static System.Logger named(String name) {
        return ask("getLogger", new Class<?>[] {String.class, Module.class}, Objects.requireNonNull(name), module());
    }

    static System.Logger localized(String name, ResourceBundle bundle) {
        Class<?>[] types = {String.class, ResourceBundle.class, Module.class};
        return ask("getLocalizedLogger", types, Objects.requireNonNull(name), Objects.requireNonNull(bundle), module());
    }

    private static Module module() { return ClassLoader.getSystemClassLoader().getUnnamedModule(); }

    private static System.Logger ask(String method, Class<?>[] types, Object... arguments) {
        try {
            Class<?> finder = Class.forName("sun.util.logging.internal.LoggingProviderImpl");
            return (System.Logger) finder.getMethod(method, types).invoke(finder.getConstructor().newInstance(), arguments);
        } catch (ReflectiveOperationException cause) {
            throw new UnsupportedOperationException("system loggers need a JDK with the module java.logging", cause);
        }
    }
}
