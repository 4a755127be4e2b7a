package java.lang;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import jdk.internal.core.android.ReflectionFaults;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Members;

/**
 * Only programs see the boot loader and no protection domain: the JDK's code knows its own classes by a null loader.
 */
abstract class ClassAndroidPatch {
    private static native Class<?> forName$(String name) throws ClassNotFoundException;
    private static native Class<?> forName$(String name, boolean initialize, ClassLoader loader)
            throws ClassNotFoundException;
    private native Package getPackage$();
    private native Object newInstance$() throws InstantiationException, IllegalAccessException;
    private native Field getDeclaredField$(String name) throws NoSuchFieldException;
    private native ProtectionDomain getProtectionDomain$();
    private native Declaration executable$(Declaration[] among, String name, Class<?>[] parameters)
            throws NoSuchMethodException;

    private Class<?> self() { return (Class<?>) (Object) this; }

    public static Class<?> forName(String name) throws ClassNotFoundException {
        return forName$(ReflectionFaults.validName(name));
    }

    public static Class<?> forName(String name, boolean initialize, ClassLoader loader) throws ClassNotFoundException {
        return forName$(ReflectionFaults.validName(name), initialize, loader);
    }

    public Package getPackage() { return self().getPackageName().isEmpty() ? null : getPackage$(); }

    public ClassLoader getClassLoader() {
        ClassLoader definer = self().definer();
        if (definer != null || self().isPrimitive() || Access.isLibrary(Access.caller(0))) return definer;
        return ClassLoader.getPlatformClassLoader();
    }

    public ProtectionDomain getProtectionDomain() {
        return Access.isLibrary(Access.caller(0)) ? getProtectionDomain$() : null;
    }

    public Class<?> asSubclass(Class<?> supertype) {
        if (supertype.isAssignableFrom(self())) return self();
        throw new ClassCastException(this + " cannot be cast to " + supertype.getName());
    }

    public Object newInstance() throws InstantiationException, IllegalAccessException {
        String problem = " cannot be instantiated";
        if (!Modifier.isAbstract(self().getModifiers())) {
            if (Members.find(Members.of(self()).constructors, "<init>", "()V") != null) return newInstance$();
            problem = " has no zero argument constructor";
        }
        throw new InstantiationException("java.lang.Class<" + self().getTypeName() + ">" + problem);
    }

    public Field getDeclaredField(String name) throws NoSuchFieldException {
        try {
            return getDeclaredField$(name);
        } catch (NoSuchFieldException missing) {
            throw new NoSuchFieldException("No field " + name + " in class " + self().descriptorString());
        }
    }

    private Declaration executable(Declaration[] among, String name, Class<?>[] parameters)
            throws NoSuchMethodException {
        try {
            return executable$(among, name, parameters);
        } catch (NoSuchMethodException missing) {
            throw ReflectionFaults.missing(self(), name, parameters);
        }
    }
}
