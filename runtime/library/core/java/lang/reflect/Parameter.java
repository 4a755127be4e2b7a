package java.lang.reflect;

import java.lang.annotation.Annotation;
import java.util.Set;

/** A parameter of a method or a constructor. */
public final class Parameter implements AnnotatedElement {
    private final Executable owner;
    private final int index;
    /** Null unless the compiler recorded it. */
    private final String name;
    private final int modifiers;

    Parameter(Executable owner, int index, String name, int modifiers) {
        this.owner = owner;
        this.index = index;
        this.name = name;
        this.modifiers = modifiers;
    }

    public Executable getDeclaringExecutable() { return owner; }

    public boolean isNamePresent() { return name != null; }

    public String getName() { return name != null ? name : "arg" + index; }

    public int getModifiers() { return modifiers; }

    public Set<AccessFlag> accessFlags() { return AccessFlag.maskToAccessFlags(modifiers, AccessFlag.Location.METHOD_PARAMETER); }

    public boolean isImplicit() { return (modifiers & Modifier.MANDATED) != 0; }

    public boolean isSynthetic() { return (modifiers & Modifier.SYNTHETIC) != 0; }

    public boolean isVarArgs() { return owner.isVarArgs() && index == owner.getParameterCount() - 1; }

    public Class<?> getType() { return owner.declaration.parameters()[index]; }

    public Type getParameterizedType() {
        Type[] generic = owner.getGenericParameterTypes();
        if (generic.length == owner.getParameterCount()) return generic[index];
        // A generic signature omits parameters that the compiler added, such as the outer instance. Skip those.
        int written = 0;
        int position = -1;
        for (Parameter other : owner.getParameters()) {
            if (other.isImplicit() || other.isSynthetic()) continue;
            if (other.index == index) position = written;
            written++;
        }
        return position >= 0 && written == generic.length ? generic[position] : getType();
    }

    public AnnotatedType getAnnotatedType() { return owner.getAnnotatedParameterTypes()[index]; }

    @Override
    public <T extends Annotation> T getAnnotation(Class<T> type) { return getDeclaredAnnotation(type); }

    @Override
    public Annotation[] getAnnotations() { return getDeclaredAnnotations(); }

    @Override
    public Annotation[] getDeclaredAnnotations() { return owner.getParameterAnnotations()[index]; }

    @Override
    public boolean equals(Object other) {
        return other instanceof Parameter same && same.owner.equals(owner) && same.index == index;
    }

    @Override
    public int hashCode() { return owner.hashCode() ^ index; }

    @Override
    public String toString() {
        String type = getParameterizedType().getTypeName();
        if (isVarArgs()) type = type.substring(0, type.length() - 2) + "...";
        return (modifiers == 0 ? "" : Modifier.toString(modifiers) + " ") + type + " " + getName();
    }
}
