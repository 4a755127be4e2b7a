package jdk.internal.reflect;

import java.lang.reflect.Constructor;

/** Makes the constructors for serialization. */
final class ReflectionFactoryPatch {
    private Constructor<?> generateConstructor(Class<?> type, Constructor<?> inherited) {
        Constructor<?> made = new Constructor<>(inherited.declaration$().forSubclass(type));
        made.setAccessible(true);
        return made;
    }
}
