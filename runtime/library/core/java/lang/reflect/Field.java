package java.lang.reflect;

import java.util.Set;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Generics;
import jdk.internal.core.reflect.Primitives;
import sun.reflect.annotation.TypeAnnotation;
import sun.reflect.annotation.TypeAnnotationParser;

/** A field. */
public final class Field extends AccessibleObject implements Member {
    private final char kind;

    /** Public for the library's other packages. A declaration opens nothing: the new object checks access anew. */
    public Field(Declaration declaration) {
        super(declaration);
        kind = Primitives.kindOf(declaration.descriptor);
    }

    @Override
    public Class<?> getDeclaringClass() { return declaration.holder; }

    @Override
    public String getName() { return declaration.name; }

    @Override
    public int getModifiers() { return declaration.modifiers; }

    @Override
    public Set<AccessFlag> accessFlags() { return AccessFlag.maskToAccessFlags(getModifiers(), AccessFlag.Location.FIELD); }

    @Override
    public boolean isSynthetic() { return (getModifiers() & Modifier.SYNTHETIC) != 0; }

    public boolean isEnumConstant() { return (getModifiers() & Modifier.ENUM) != 0; }

    public Class<?> getType() { return declaration.type(); }

    public Type getGenericType() {
        Type generic = Generics.typeIn(declaration.holder, declaration.metadata().signature());
        return generic != null ? generic : getType();
    }

    public AnnotatedType getAnnotatedType() {
        return TypeAnnotationParser.buildAnnotatedType(
                null, null, this, declaration.holder, getGenericType(), TypeAnnotation.TypeAnnotationTarget.FIELD);
    }

    public Object get(Object receiver) throws IllegalAccessException {
        prepare(receiver);
        return declaration.get(receiver);
    }

    public boolean getBoolean(Object receiver) throws IllegalAccessException { return read(receiver, 'Z') != 0; }

    public byte getByte(Object receiver) throws IllegalAccessException { return (byte) read(receiver, 'B'); }

    public char getChar(Object receiver) throws IllegalAccessException { return (char) read(receiver, 'C'); }

    public short getShort(Object receiver) throws IllegalAccessException { return (short) read(receiver, 'S'); }

    public int getInt(Object receiver) throws IllegalAccessException { return (int) read(receiver, 'I'); }

    public long getLong(Object receiver) throws IllegalAccessException { return read(receiver, 'J'); }

    public float getFloat(Object receiver) throws IllegalAccessException {
        return Primitives.asFloat(read(receiver, 'F'));
    }

    public double getDouble(Object receiver) throws IllegalAccessException {
        return Double.longBitsToDouble(read(receiver, 'D'));
    }

    public void set(Object receiver, Object value) throws IllegalAccessException { write(receiver, value, false); }

    public void setBoolean(Object receiver, boolean value) throws IllegalAccessException { write(receiver, value, true); }

    public void setByte(Object receiver, byte value) throws IllegalAccessException { write(receiver, value, true); }

    public void setChar(Object receiver, char value) throws IllegalAccessException { write(receiver, value, true); }

    public void setShort(Object receiver, short value) throws IllegalAccessException { write(receiver, value, true); }

    public void setInt(Object receiver, int value) throws IllegalAccessException { write(receiver, value, true); }

    public void setLong(Object receiver, long value) throws IllegalAccessException { write(receiver, value, true); }

    public void setFloat(Object receiver, float value) throws IllegalAccessException { write(receiver, value, true); }

    public void setDouble(Object receiver, double value) throws IllegalAccessException { write(receiver, value, true); }

    private void prepare(Object receiver) throws IllegalAccessException {
        checkAccess(receiver);
        if (declaration.isStatic()) {
            declaration.initializeHolder();
        } else if (!declaration.holder.isInstance(receiver)) {
            throw new IllegalArgumentException(cannotSet(receiver, false));
        }
    }

    private long read(Object receiver, char wanted) throws IllegalAccessException {
        prepare(receiver);
        if (!Primitives.widens(kind, wanted)) {
            throw new IllegalArgumentException("Attempt to get " + getType().getName() + " field \"" + fullName()
                    + "\" with illegal data type conversion to " + Classes.load(Object.class, String.valueOf(wanted)));
        }
        return Primitives.widen(declaration.getBits(receiver), kind, wanted);
    }

    private void write(Object receiver, Object value, boolean isPrimitive) throws IllegalAccessException {
        prepare(receiver);
        if (Modifier.isFinal(getModifiers()) && !mayWriteFinal$()) {
            throw new IllegalAccessException(cannotSet(value, isPrimitive));
        }
        boolean fits = kind == Primitives.REFERENCE
                ? !isPrimitive && (value == null || getType().isInstance(value))
                : Primitives.widens(Primitives.kindIn(value), kind);
        if (!fits) throw new IllegalArgumentException(cannotSet(value, isPrimitive));
        declaration.set(receiver, value);
    }

    public boolean mayWriteFinal$() {
        Class<?> holder = declaration.holder;
        // Only the library can have opened another of its fields.
        boolean isPublicInLibrary = Access.isLibrary(holder) && Access.isOpenToPrograms(declaration);
        return isAccessible() && !(declaration.isStatic() || holder.isRecord() || holder.isHidden() || isPublicInLibrary);
    }

    private String cannotSet(Object value, boolean isPrimitive) {
        String what = value == null ? "null value" : value.getClass().getName();
        if (isPrimitive) what = "(" + Classes.load(Object.class, String.valueOf(Primitives.kindIn(value))) + ")" + value;
        String modifiers = Modifier.prefix(getModifiers() & (Modifier.STATIC | Modifier.FINAL));
        return "Can not set " + modifiers + getType().getName() + " field " + fullName() + " to " + what;
    }

    private String fullName() { return declaration.holder.getName() + "." + getName(); }

    @Override
    public boolean equals(Object other) { return other instanceof Field field && field.declaration == declaration; }

    @Override
    public int hashCode() { return declaration.holder.getName().hashCode() ^ getName().hashCode(); }

    @Override
    public String toString() { return describe(getType()); }

    public String toGenericString() { return describe(getGenericType()); }

    private String describe(Type type) { return Modifier.prefix(getModifiers()) + type.getTypeName() + " " + fullName(); }
}
