package java.io;

import java.util.List;
import jdk.internal.core.reflect.Classes;

/**
 * The built-in classes are written as the JDK's classes of their names are, so streams pass between dexlift and a JVM.
 */
final class ObjectStreamClassPatch {
    private static native Long getDeclaredSUID$(Class<?> type);
    private static native ObjectStreamField[] getDeclaredSerialFields$(Class<?> type) throws InvalidClassException;

    private static boolean hasStaticInitializer(Class<?> type) { return Classes.hasInitializer(type); }

    private static Long getDeclaredSUID(Class<?> type) {
        long[] version = Classes.has(type, Classes.BUILT_IN) ? Classes.serialVersionInJdk(type) : null;
        return version != null ? (Long) version[0] : getDeclaredSUID$(type);
    }

    private static ObjectStreamField[] getDeclaredSerialFields(Class<?> type) throws InvalidClassException {
        if (type == Throwable.class) {
            return new ObjectStreamField[] {
                new ObjectStreamField("cause", Throwable.class), new ObjectStreamField("detailMessage", String.class),
                new ObjectStreamField("stackTrace", StackTraceElement[].class),
                        new ObjectStreamField("suppressedExceptions", List.class),
            };
        }
        if (type != StringBuffer.class) return getDeclaredSerialFields$(type);
        return new ObjectStreamField[] {
            new ObjectStreamField("value", char[].class), new ObjectStreamField("count", int.class),
                    new ObjectStreamField("shared", boolean.class),
        };
    }
}
