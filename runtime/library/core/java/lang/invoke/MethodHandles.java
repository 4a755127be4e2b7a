package java.lang.invoke;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteOrder;
import java.util.Objects;
import jdk.internal.core.Refusal;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Members;
import jdk.internal.core.reflect.Primitives;

/** Makes variable handles, and refuses to make method handles. */
public final class MethodHandles {
    private MethodHandles() {}

    public static Lookup lookup() { return new Lookup(Access.caller(0)); }

    public static Lookup publicLookup() { return new Lookup(null); }

    public static Lookup privateLookupIn(Class<?> target, Lookup caller) throws IllegalAccessException {
        if (target.isPrimitive() || target.isArray()) throw new IllegalArgumentException(target + " is not a class");
        if (caller.owner == null || Access.isLibrary(target) && !Access.isLibrary(caller.owner)) {
            throw new IllegalAccessException(target + " is not open to " + caller);
        }
        return new Lookup(target);
    }

    public static VarHandle arrayElementVarHandle(Class<?> arrayType) { return new Handles.Element(array(arrayType)); }

    public static VarHandle byteArrayViewVarHandle(Class<?> view, ByteOrder order) {
        return new Handles.ByteArrayView(array(view).getComponentType(), size(view), isBigEndian(order));
    }

    public static VarHandle byteBufferViewVarHandle(Class<?> view, ByteOrder order) {
        return new Handles.BufferView(array(view).getComponentType(), size(view), isBigEndian(order));
    }

    public static MethodHandle arrayElementGetter(Class<?> arrayType) { throw refusal(); }

    public static MethodHandle arrayElementSetter(Class<?> arrayType) { throw refusal(); }

    public static MethodHandle constant(Class<?> type, Object value) { throw refusal(); }

    public static MethodHandle identity(Class<?> type) { throw refusal(); }

    private static Class<?> array(Class<?> type) {
        if (!type.isArray()) throw new IllegalArgumentException("not an array: " + type);
        return type;
    }

    private static int size(Class<?> view) {
        return switch (Primitives.kindOf(view.getComponentType())) {
            case 'C', 'S' -> 2;
            case 'I', 'F' -> 4;
            case 'J', 'D' -> 8;
            default -> throw new UnsupportedOperationException();
        };
    }

    private static boolean isBigEndian(ByteOrder order) { return Objects.requireNonNull(order) == ByteOrder.BIG_ENDIAN; }

    private static RuntimeException refusal() { return Refusal.of("method handles"); }

    /** The access rights of one class. */
    public static final class Lookup {
        /** Null if it reaches only what is public. */
        private final Class<?> owner;

        private Lookup(Class<?> owner) { this.owner = owner; }

        public Class<?> lookupClass() { return owner != null ? owner : Object.class; }

        public <T> Class<T> accessClass(Class<T> type) throws IllegalAccessException {
            Access.check(owner, type, null, Modifier.PUBLIC);
            return type;
        }

        public Class<?> findClass(String name) throws ClassNotFoundException, IllegalAccessException {
            return accessClass(Class.forName(name, false, ClassLoader.getSystemClassLoader()));
        }

        public <T> Class<T> ensureInitialized(Class<T> type) throws IllegalAccessException {
            Classes.initialize(accessClass(type));
            return type;
        }

        public VarHandle findVarHandle(Class<?> holder, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return handle(holder, find(holder, name, type, false));
        }

        public VarHandle findStaticVarHandle(Class<?> holder, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return handle(holder, find(holder, name, type, true));
        }

        public VarHandle unreflectVarHandle(Field field) throws IllegalAccessException {
            return handle(field.getDeclaringClass(), field);
        }

        private static Field find(Class<?> holder, String name, Class<?> type, boolean isStatic)
                throws NoSuchFieldException, IllegalAccessException {
            Declaration found = Members.find(Members.of(holder).allFields(), Objects.requireNonNull(name), type.descriptorString());
            String what = holder.getName() + "." + name + "/" + type.getName();
            if (found == null) throw new NoSuchFieldException("no such field: " + what);
            if (found.isStatic() != isStatic) throw new IllegalAccessException("no such field: " + what);
            return new Field(found);
        }

        private VarHandle handle(Class<?> holder, Field field) throws IllegalAccessException {
            boolean isStatic = Modifier.isStatic(field.getModifiers());
            Access.check(owner, field.getDeclaringClass(), isStatic ? null : holder, field.getModifiers());
            return isStatic ? new Handles.StaticField(field) : new Handles.InstanceField(holder, field);
        }

        public MethodHandle findStatic(Class<?> holder, String name, MethodType type) { throw refusal(); }

        public MethodHandle findVirtual(Class<?> holder, String name, MethodType type) { throw refusal(); }

        public MethodHandle findSpecial(Class<?> holder, String name, MethodType type, Class<?> caller) { throw refusal(); }

        public MethodHandle findConstructor(Class<?> holder, MethodType type) { throw refusal(); }

        public MethodHandle findGetter(Class<?> holder, String name, Class<?> type) { throw refusal(); }

        public MethodHandle findSetter(Class<?> holder, String name, Class<?> type) { throw refusal(); }

        public MethodHandle findStaticGetter(Class<?> holder, String name, Class<?> type) { throw refusal(); }

        public MethodHandle findStaticSetter(Class<?> holder, String name, Class<?> type) { throw refusal(); }

        public MethodHandle unreflect(Method method) { throw refusal(); }

        public MethodHandle unreflectSpecial(Method method, Class<?> caller) { throw refusal(); }

        public MethodHandle unreflectConstructor(Constructor<?> constructor) { throw refusal(); }

        public MethodHandle unreflectGetter(Field field) { throw refusal(); }

        public MethodHandle unreflectSetter(Field field) { throw refusal(); }

        public Class<?> defineClass(byte[] bytes) { throw Refusal.of("defining classes at run time"); }

        @Override
        public String toString() { return lookupClass().getName(); }
    }
}
