package java.lang.reflect;

import jdk.internal.core.reflect.Annotations;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Generics;
import sun.reflect.generics.repository.MethodRepository;

/** A method. */
public final class Method extends Executable {
    /** Public for the library's other packages. A declaration opens nothing: the new object checks access anew. */
    public Method(Declaration declaration) { super(declaration); }

    @Override
    public Class<?> getDeclaringClass() { return declaration.holder; }

    @Override
    public String getName() { return declaration.name; }

    @Override
    @SuppressWarnings("unchecked")
    public TypeVariable<Method>[] getTypeParameters() { return (TypeVariable<Method>[]) typeVariables(); }

    public Class<?> getReturnType() { return declaration.type(); }

    public Type getGenericReturnType() {
        return Generics.of(declaration) instanceof MethodRepository generic ? generic.getReturnType() : getReturnType();
    }

    public boolean isBridge() { return (getModifiers() & Modifier.BRIDGE) != 0; }

    public boolean isDefault() {
        int relevant = getModifiers() & (Modifier.PUBLIC | Modifier.ABSTRACT | Modifier.STATIC);
        return relevant == Modifier.PUBLIC && declaration.holder.isInterface();
    }

    public Object getDefaultValue() { return declaration.holder.isAnnotation() ? Annotations.defaultOf(declaration) : null; }

    public Object invoke(Object receiver, Object... arguments) throws IllegalAccessException, InvocationTargetException {
        checkAccess(receiver);
        return declaration.invoke(receiver, arguments, true);
    }

    @Override
    String head(boolean generic) {
        Type result = generic ? getGenericReturnType() : getReturnType();
        return result.getTypeName() + " " + declaration.holder.getTypeName() + "." + getName();
    }
}
