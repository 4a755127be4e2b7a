package java.lang.reflect;

import jdk.internal.core.reflect.Declaration;

/** A constructor. */
public final class Constructor<T> extends Executable {
    /** Public for the library's other packages. A declaration opens nothing: the new object checks access anew. */
    public Constructor(Declaration declaration) { super(declaration); }

    @Override
    @SuppressWarnings("unchecked")
    public Class<T> getDeclaringClass() { return (Class<T>) declaration.holder; }

    @Override
    public String getName() { return declaration.holder.getName(); }

    @Override
    @SuppressWarnings("unchecked")
    public TypeVariable<Constructor<T>>[] getTypeParameters() { return (TypeVariable<Constructor<T>>[]) typeVariables(); }

    public T newInstance(Object... arguments)
            throws InstantiationException, IllegalAccessException, InvocationTargetException {
        checkAccess(null);
        int modifiers = declaration.made.getModifiers();
        if ((modifiers & Modifier.ENUM) != 0) throw new IllegalArgumentException("Cannot reflectively create enum objects");
        if (Modifier.isAbstract(modifiers)) throw new InstantiationException();
        return getDeclaringClass().cast(declaration.invoke(null, arguments, true));
    }

    @Override
    String head(boolean generic) { return getName(); }
}
