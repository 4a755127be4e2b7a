package sun.reflect;

import java.lang.reflect.Constructor;
import jdk.internal.core.Refusal;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Classes;

/** Makes objects without their own constructors, as serializers and mocking libraries do. It opens nothing of the library. */
public class ReflectionFactory {
    private static final ReflectionFactory INSTANCE = new ReflectionFactory();
    private static final jdk.internal.reflect.ReflectionFactory UNCHECKED =
            jdk.internal.reflect.ReflectionFactory.getReflectionFactory();

    private ReflectionFactory() {}

    public static ReflectionFactory getReflectionFactory() { return INSTANCE; }

    private static Class<?> allocatable(Class<?> type) {
        if (!Access.mayAllocate(type)) throw Refusal.of("allocating the library's " + type + " without its constructor");
        return type;
    }

    public Constructor<?> newConstructorForSerialization(Class<?> type, Constructor<?> constructor) {
        if (!Access.isOpenToPrograms(constructor.declaration$())) throw Refusal.of("opening " + constructor);
        return UNCHECKED.newConstructorForSerialization(allocatable(type), constructor);
    }

    public final Constructor<?> newConstructorForSerialization(Class<?> type) {
        return UNCHECKED.newConstructorForSerialization(allocatable(type));
    }

    public final Constructor<?> newConstructorForExternalization(Class<?> type) {
        return UNCHECKED.newConstructorForExternalization(allocatable(type));
    }

    public final boolean hasStaticInitializerForSerialization(Class<?> type) { return Classes.hasInitializer(type); }
}
