package java.lang.reflect;

import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Generics;
import jdk.internal.core.reflect.Metadata;
import sun.reflect.annotation.TypeAnnotation;
import sun.reflect.annotation.TypeAnnotationParser;

/** A method or a constructor. */
public abstract class Executable extends AccessibleObject implements Member, GenericDeclaration {
    Executable(Declaration declaration) { super(Objects.requireNonNull(declaration)); }

    @Override
    public int getModifiers() { return declaration.modifiers; }

    @Override
    public Set<AccessFlag> accessFlags() { return AccessFlag.maskToAccessFlags(getModifiers(), AccessFlag.Location.METHOD); }

    @Override
    public boolean isSynthetic() { return (getModifiers() & Modifier.SYNTHETIC) != 0; }

    public boolean isVarArgs() { return (getModifiers() & Modifier.VARARGS) != 0; }

    public Class<?>[] getParameterTypes() { return declaration.parameters().clone(); }

    public int getParameterCount() { return declaration.parameters().length; }

    public Class<?>[] getExceptionTypes() { return declaration.metadata().classes("Throws"); }

    public Type[] getGenericParameterTypes() {
        return Generics.of(declaration) == null ? getParameterTypes() : Generics.of(declaration).getParameterTypes();
    }

    public Type[] getGenericExceptionTypes() {
        Type[] generic = Generics.of(declaration) == null ? null : Generics.of(declaration).getExceptionTypes();
        return generic == null || generic.length == 0 ? getExceptionTypes() : generic;
    }

    final TypeVariable<?>[] typeVariables() {
        return Generics.of(declaration) == null ? new TypeVariable<?>[0] : Generics.of(declaration).getTypeParameters();
    }

    public Parameter[] getParameters() {
        Object recorded = declaration.metadata().system("MethodParameters");
        Object[] names = Metadata.items(Metadata.element(recorded, "names"));
        Object[] modifiers = Metadata.items(Metadata.element(recorded, "accessFlags"));
        Parameter[] parameters = new Parameter[getParameterCount()];
        boolean isRecorded = names.length == parameters.length && modifiers.length == parameters.length;
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = isRecorded ? new Parameter(this, i, (String) names[i], Array.getInt(modifiers[i], 0))
                    : new Parameter(this, i, null, 0);
        }
        return parameters;
    }

    public Annotation[][] getParameterAnnotations() {
        return declaration.metadata().parameterAnnotations(getParameterCount());
    }

    public AnnotatedType getAnnotatedReturnType() {
        Type result = this instanceof Method method ? method.getGenericReturnType() : declaration.holder;
        return annotated(result, TypeAnnotation.TypeAnnotationTarget.METHOD_RETURN);
    }

    public AnnotatedType getAnnotatedReceiverType() {
        Class<?> receiver = declaration.holder;
        if (declaration.isConstructor()) {
            receiver = Modifier.isStatic(receiver.getModifiers()) ? null : receiver.getDeclaringClass();
        }
        if (receiver == null || declaration.isStatic()) return null;
        return annotated(Generics.ownType(receiver), TypeAnnotation.TypeAnnotationTarget.METHOD_RECEIVER);
    }

    public AnnotatedType[] getAnnotatedParameterTypes() {
        Type[] types = Arrays.stream(getParameters()).map(Parameter::getParameterizedType).toArray(Type[]::new);
        return annotated(types, TypeAnnotation.TypeAnnotationTarget.METHOD_FORMAL_PARAMETER);
    }

    public AnnotatedType[] getAnnotatedExceptionTypes() {
        return annotated(getGenericExceptionTypes(), TypeAnnotation.TypeAnnotationTarget.THROWS);
    }

    private AnnotatedType annotated(Type type, TypeAnnotation.TypeAnnotationTarget target) {
        return TypeAnnotationParser.buildAnnotatedType(null, null, this, declaration.holder, type, target);
    }

    private AnnotatedType[] annotated(Type[] types, TypeAnnotation.TypeAnnotationTarget target) {
        return TypeAnnotationParser.buildAnnotatedTypes(null, null, this, declaration.holder, types, target);
    }

    @Override
    public boolean equals(Object other) { return other instanceof Executable same && same.declaration == declaration; }

    @Override
    public int hashCode() {
        return declaration.holder.getName().hashCode() ^ (declaration.isConstructor() ? 0 : getName().hashCode());
    }

    @Override
    public String toString() {
        return modifierWords() + head(false) + "(" + Generics.names(declaration.parameters(), ",") + ")"
                + throwsClause(getExceptionTypes());
    }

    public String toGenericString() {
        String variables = Generics.describe(typeVariables());
        String parameters = Generics.names(getGenericParameterTypes(), ",");
        if (isVarArgs() && parameters.endsWith("[]")) parameters = parameters.substring(0, parameters.length() - 2) + "...";
        return modifierWords() + variables + (variables.isEmpty() ? "" : " ") + head(true) + "(" + parameters + ")"
                + throwsClause(getGenericExceptionTypes());
    }

    /** What stands between the modifiers and the parameters. */
    abstract String head(boolean generic);

    private String modifierWords() {
        int modifiers = getModifiers() & Modifier.methodModifiers();
        String word = this instanceof Method method && method.isDefault() ? "default " : "";
        return Modifier.prefix(modifiers & Modifier.ACCESS) + word + Modifier.prefix(modifiers & ~Modifier.ACCESS);
    }

    private static String throwsClause(Type[] types) {
        return types.length == 0 ? "" : " throws " + Generics.names(types, ",");
    }
}
