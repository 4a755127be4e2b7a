package java.lang.invoke;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Members;

/** Makes the class of a lambda for a program that asks. The sites that compilers emit never come here. */
public final class LambdaMetafactory {
    public static final int FLAG_SERIALIZABLE = 1;
    public static final int FLAG_MARKERS = 2;
    public static final int FLAG_BRIDGES = 4;

    private LambdaMetafactory() {}

    public static CallSite metafactory(MethodHandles.Lookup caller, String name, MethodType factory, MethodType erased,
            MethodHandle target, MethodType enforced) throws LambdaConversionException {
        return altMetafactory(caller, name, factory, erased, target, enforced, 0);
    }

    public static CallSite altMetafactory(MethodHandles.Lookup caller, String name, MethodType factory,
            Object... arguments)
            throws LambdaConversionException {
        Iterator<Object> rest = Arrays.asList(arguments).iterator();
        MethodType erased = next(rest, MethodType.class);
        MethodHandle target = next(rest, MethodHandle.class);
        MethodType enforced = next(rest, MethodType.class);
        int flags = next(rest, Integer.class);
        List<Class<?>> markers = new ArrayList<>();
        for (int left = (flags & FLAG_MARKERS) == 0 ? 0 : next(rest, Integer.class); left > 0; left--) {
            markers.add(next(rest, Class.class));
        }

        Declaration method = checked(caller, factory, target, enforced);
        List<String> parts = new ArrayList<>(
                List.of(name, factory.descriptorString(), erased.descriptorString(), enforced.descriptorString(),
                Integer.toString(flags | FLAG_MARKERS | FLAG_BRIDGES), method.holder.descriptorString(), method.name,
                        method.descriptor));
        for (int left = (flags & FLAG_BRIDGES) == 0 ? 0 : next(rest, Integer.class); left > 0; left--) {
            parts.add(next(rest, MethodType.class).descriptorString());
        }
        Class<?> lambda = Classes.defineLambda(caller.lookupClass(), parts.toArray(new String[0]), target.member.kind,
                markers.toArray(new Class<?>[0]));
        if (lambda == null) {
            throw new LambdaConversionException("Type mismatch between " + erased + " and " + target.member);
        }
        Declaration maker = Members.find(Members.of(lambda).methods, "get$Lambda", "(");
        return new ConstantCallSite(
                new MemberInfo(MethodHandleInfo.REF_invokeStatic, maker).toHandle(null).asType(factory));
    }

    private static <T> T next(Iterator<Object> rest, Class<T> type) {
        Object argument = rest.hasNext() ? Objects.requireNonNull(rest.next()) : null;
        if (!type.isInstance(argument)) {
            throw new IllegalArgumentException("an argument is missing, or has the wrong type");
        }
        return type.cast(argument);
    }

    private static Declaration checked(MethodHandles.Lookup caller, MethodType factory, MethodHandle target,
            MethodType enforced)
            throws LambdaConversionException {
        if (!caller.hasFullPrivilegeAccess()) {
            throw new LambdaConversionException("Invalid caller: " + caller.lookupClass().getName());
        }
        if (!factory.returnType().isInterface()) {
            throw new LambdaConversionException(factory.returnType().getName() + " is not an interface");
        }
        try {
            caller.revealDirect(target);
        } catch (IllegalArgumentException indirect) {
            throw new LambdaConversionException(target + " is not direct or cannot be cracked", indirect);
        }
        MethodType called = enforced.insertParameterTypes(0, factory.parameterList());
        boolean fits = target.type.isConvertibleTo(called)
                && (target.type.returnType() != void.class || called.returnType() == void.class);
        for (int i = 0; fits && i < called.parameterCount(); i++) {
            Class<?> given = called.parameterType(i), wanted = target.type.parameterType(i);
            fits = given.isPrimitive() || wanted.isPrimitive() || wanted.isAssignableFrom(given);
        }
        if (!fits) throw new LambdaConversionException("Type mismatch between " + called + " and " + target.member);
        return target.member.declaration;
    }
}
