package jdk.internal.core.android;

import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Primitives;

/** What ART says when reflection is misused. */
public final class ReflectionFaults {
    private ReflectionFaults() {}

    public static String validName(String name) throws ClassNotFoundException {
        if (!name.isEmpty() && name.indexOf('/') < 0 && !name.endsWith("[V")) return name;
        throw new ClassNotFoundException("Invalid name: " + name);
    }

    public static NoSuchMethodException missing(Class<?> holder, String name, Class<?>[] parameters) {
        StringBuilder text = new StringBuilder(holder.getName()).append('.').append(name).append(" [");
        for (int i = 0; parameters != null && i < parameters.length; i++) {
            if (parameters[i] == null) return new NoSuchMethodException("parameter type is null");
            text.append(i == 0 ? "" : ", ").append(parameters[i]);
        }
        return new NoSuchMethodException(text.append(']').toString());
    }

    public static void checkReceiver(Declaration member, Object receiver) {
        if (member.isStatic() || member.isConstructor() || member.holder.isInstance(receiver)) return;
        if (receiver == null) throw new NullPointerException("null receiver");
        throw new IllegalArgumentException(
                "Expected receiver of type " + member.holder.getTypeName() + ", but got " + typeOf(receiver));
    }

    public static void checkArguments(Declaration method, Object[] arguments) {
        Class<?>[] types = method.parameters();
        int count = arguments == null ? 0 : arguments.length;
        if (count != types.length) {
            throw new IllegalArgumentException("Wrong number of arguments; expected " + types.length + ", got "
                    + count);
        }
        for (int i = 0; i < count; i++) {
            if (fits(arguments[i], types[i])) continue;
            throw new IllegalArgumentException("method " + method.holder.getName() + "." + method.name + " argument "
                    + (i + 1) + " has type " + types[i].getTypeName() + ", got " + typeOf(arguments[i]));
        }
    }

    public static void checkValue(Declaration field, Object value) {
        if (fits(value, field.type())) return;
        String wanted = field.type().getTypeName();
        char kind = Primitives.kindIn(value);
        if (field.type().isPrimitive() && kind != Primitives.REFERENCE) {
            Class<?> given = Classes.load(Object.class, String.valueOf(kind));
            throw new IllegalArgumentException("Invalid primitive conversion from " + given + " to " + wanted);
        }
        String name = field.holder.getName() + "." + field.name;
        throw new IllegalArgumentException("field " + name + " has type " + wanted + ", got " + typeOf(value));
    }

    private static boolean fits(Object value, Class<?> type) {
        if (type.isPrimitive()) return Primitives.widens(Primitives.kindIn(value), Primitives.kindOf(type));
        return value == null || type.isInstance(value);
    }

    private static String typeOf(Object value) {
        if (value instanceof Class<?> type) return "java.lang.Class<" + type.getTypeName() + ">";
        return value == null ? "null" : value.getClass().getTypeName();
    }
}
