package java.lang;

import java.io.Serializable;
import java.lang.constant.Constable;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.util.Objects;
import java.util.Optional;

/** The superclass of all enums. */
public abstract class Enum<E extends Enum<E>> implements Constable, Comparable<E>, Serializable {
    private final String name;
    private final int ordinal;

    protected Enum(String name, int ordinal) {
        this.name = name;
        this.ordinal = ordinal;
    }

    public static <T extends Enum<T>> T valueOf(Class<T> type, String name) {
        T[] constants = type.getEnumConstantsShared();
        if (constants == null) throw new IllegalArgumentException(type.getName() + " is not an enum class");
        Objects.requireNonNull(name, "Name is null");
        for (T constant : constants) {
            if (name.equals(constant.name())) return constant;
        }
        throw new IllegalArgumentException("No enum constant " + type.getCanonicalName() + "." + name);
    }

    public final String name() { return name; }

    public final int ordinal() { return ordinal; }

    @SuppressWarnings("unchecked")
    public final Class<E> getDeclaringClass() {
        Class<?> superclass = getClass().getSuperclass();
        return (Class<E>) (superclass == Enum.class ? getClass() : superclass);
    }

    @Override
    public String toString() { return name; }

    @Override
    public final boolean equals(Object other) { return this == other; }

    @Override
    public final int hashCode() { return super.hashCode(); }

    @Override
    public final int compareTo(E other) {
        if (getClass() != other.getClass() && getDeclaringClass() != other.getDeclaringClass()) {
            throw new ClassCastException();
        }
        return ordinal - other.ordinal();
    }

    @Override
    public final Optional<? extends ConstantDesc> describeConstable() {
        return getDeclaringClass().describeConstable().map(
                type -> DynamicConstantDesc.ofCanonical(ConstantDescs.BSM_ENUM_CONSTANT, name, type, new ConstantDesc[0]));
    }

    @Override
    protected final Object clone() throws CloneNotSupportedException { throw new CloneNotSupportedException(); }
}
