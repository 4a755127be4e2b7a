package jdk.internal.core.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import sun.reflect.generics.factory.CoreReflectionFactory;
import sun.reflect.generics.factory.GenericsFactory;
import sun.reflect.generics.reflectiveObjects.ParameterizedTypeImpl;
import sun.reflect.generics.repository.ClassRepository;
import sun.reflect.generics.repository.ConstructorRepository;
import sun.reflect.generics.repository.FieldRepository;
import sun.reflect.generics.repository.MethodRepository;
import sun.reflect.generics.scope.ClassScope;
import sun.reflect.generics.scope.ConstructorScope;
import sun.reflect.generics.scope.MethodScope;

/** Generic signatures, read by the JDK's parser. Each method gives null where there is no signature. */
public final class Generics {
    private Generics() {}

    private static GenericsFactory factory(Class<?> type) {
        return CoreReflectionFactory.make(type, ClassScope.make(type));
    }

    public static ClassRepository of(Class<?> type) {
        Metadata metadata = Members.of(type).metadata;
        String signature = metadata.generics == null ? metadata.signature() : null;
        if (signature != null) metadata.generics = ClassRepository.make(signature, factory(type));
        return (ClassRepository) metadata.generics;
    }

    /** For a method, this is a {@link MethodRepository}. */
    public static ConstructorRepository of(Declaration member) {
        Metadata metadata = member.metadata();
        String signature = metadata.generics == null ? metadata.signature() : null;
        if (signature != null && member.isConstructor()) {
            Constructor<?> owner = new Constructor<>(member);
            GenericsFactory factory = CoreReflectionFactory.make(owner, ConstructorScope.make(owner));
            metadata.generics = ConstructorRepository.make(signature, factory);
        } else if (signature != null) {
            Method owner = new Method(member);
            GenericsFactory factory = CoreReflectionFactory.make(owner, MethodScope.make(owner));
            metadata.generics = MethodRepository.make(signature, factory);
        }
        return (ConstructorRepository) metadata.generics;
    }

    /** The type of a field or a record component in {@code holder}. */
    public static Type typeIn(Class<?> holder, String signature) {
        return signature == null ? null : FieldRepository.make(signature, factory(holder)).getGenericType();
    }

    /** The type of {@code this} in a class. */
    public static Type ownType(Class<?> type) {
        Class<?> outer = Modifier.isStatic(type.getModifiers()) ? null : type.getDeclaringClass();
        Type owner = outer == null ? null : ownType(outer);
        boolean isPlain = type.getTypeParameters().length == 0 && !(owner instanceof ParameterizedType);
        return isPlain ? type : ParameterizedTypeImpl.make(type, type.getTypeParameters(), owner);
    }

    /** Such as {@code <K,V extends java.lang.Number>}; empty if there are none. */
    public static String describe(TypeVariable<?>[] variables) {
        if (variables.length == 0) return "";
        StringBuilder text = new StringBuilder();
        for (TypeVariable<?> variable : variables) {
            text.append(text.isEmpty() ? '<' : ',').append(variable.getName());
            Type[] bounds = variable.getBounds();
            if (bounds.length > 1 || bounds[0] != Object.class) text.append(" extends ").append(names(bounds, " & "));
        }
        return text.append('>').toString();
    }

    public static String names(Type[] types, String separator) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; types != null && i < types.length; i++) {
            text.append(i == 0 ? "" : separator).append(types[i] == null ? null : types[i].getTypeName());
        }
        return text.toString();
    }
}
