package java.lang.invoke;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Objects;
import jdk.internal.core.reflect.Accessor;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Primitives;

/** The member behind a direct method handle. */
final class MemberInfo implements MethodHandleInfo {
    final int kind;
    final Declaration declaration;

    MemberInfo(int kind, Declaration declaration) {
        this.kind = kind;
        this.declaration = declaration;
    }

    @Override public int getReferenceKind() { return kind; }
    @Override public Class<?> getDeclaringClass() { return declaration.holder; }
    @Override public String getName() { return declaration.name; }
    @Override public int getModifiers() { return declaration.modifiers; }

    @Override
    public MethodType getMethodType() {
        if (!declaration.isField()) return MethodType.methodType(declaration.type(), declaration.parameters());
        return kind <= REF_getStatic ? MethodType.methodType(declaration.type())
                : MethodType.methodType(void.class, declaration.type());
    }

    /** The new object checks access at each use, so no lookup's rights are needed. */
    @Override
    public <T extends Member> T reflectAs(Class<T> expected, MethodHandles.Lookup lookup) {
        if (declaration.isField()) return expected.cast(new Field(declaration));
        return expected.cast(declaration.isConstructor() ? new Constructor<>(declaration) : new Method(declaration));
    }

    @Override public String toString() { return MethodHandleInfo.toString(kind, declaration.holder, getName(),
            getMethodType()); }

    /** The handle. {@code receiver} is the type of the object that it takes first, if it takes one. */
    MethodHandle toHandle(Class<?> receiver) {
        boolean hasReceiver = !declaration.isStatic() && !declaration.isConstructor();
        MethodType type = hasReceiver ? getMethodType().insertParameterTypes(0, receiver) : getMethodType();
        if (declaration.isConstructor()) type = type.changeReturnType(declaration.holder);
        MethodHandle handle =
                MethodHandle.direct(type, declaration.isField() ? fieldBody() : callBody(hasReceiver), this);
        return handle.withVarargs(!declaration.isField() && isVarArgs() && type.lastParameterType().isArray());
    }

    private MethodHandle.Body callBody(boolean hasReceiver) {
        Accessor accessor = declaration.newAccessor(kind != REF_invokeSpecial);
        if (!hasReceiver) return arguments -> checked(accessor, accessor.call$(null, arguments, 0));
        return arguments -> checked(accessor, accessor.call$(Objects.requireNonNull(arguments[0]), arguments, 1));
    }

    private static Object checked(Accessor accessor, Object result) {
        if (result == accessor) throw new InternalError("a method handle was given an argument of another type");
        return result;
    }

    private MethodHandle.Body fieldBody() {
        Declaration field = declaration;
        if (kind <= REF_getStatic) return arguments -> field.get(receiver(field, arguments));
        return arguments -> {
            Object value = arguments[arguments.length - 1];
            field.set(receiver(field, arguments), field.kind == Primitives.REFERENCE ? field.type().cast(value)
                    : value);
            return null;
        };
    }

    private static Object receiver(Declaration field, Object[] arguments) {
        if (!field.isStatic()) return field.holder.cast(Objects.requireNonNull(arguments[0]));
        field.initializeHolder();
        return null;
    }
}
