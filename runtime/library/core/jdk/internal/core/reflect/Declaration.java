package jdk.internal.core.reflect;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;

/**
 * A field, a method or a constructor. Its types are loaded when they are asked for, so a member that names a missing
 * class does not hide the others.
 */
public final class Declaration {
    public final Class<?> holder;
    /** Its place among the holder's fields or methods. */
    public final int index;
    public final String name;
    public final String descriptor;
    public final int modifiers;

    private volatile Class<?> type;
    private volatile Class<?>[] parameters;
    private volatile Metadata metadata;

    Declaration(Class<?> holder, int index, String name, String descriptor, int modifiers) {
        this.holder = holder;
        this.index = index;
        this.name = name;
        this.descriptor = descriptor;
        this.modifiers = modifiers;
    }

    public boolean isField() { return descriptor.charAt(0) != '('; }

    public boolean isConstructor() { return !isField() && name.equals("<init>"); }

    public boolean isStatic() { return Modifier.isStatic(modifiers); }

    /** The type of a field, or the result of a method. */
    public Class<?> type() {
        if (type == null) type = Classes.load(descriptor.substring(parametersEnd()));
        return type;
    }

    /** The array is shared. */
    public Class<?>[] parameters() {
        if (parameters == null) {
            int count = 0;
            for (int at = 1; descriptor.charAt(at) != ')'; at = typeEnd(at)) count++;
            Class<?>[] types = new Class<?>[count];
            for (int i = 0, at = 1; i < count; i++, at = typeEnd(at)) {
                types[i] = Classes.load(descriptor.substring(at, typeEnd(at)));
            }
            parameters = types;
        }
        return parameters;
    }

    private int typeEnd(int start) {
        while (descriptor.charAt(start) == '[') start++;
        return (descriptor.charAt(start) == 'L' ? descriptor.indexOf(';', start) : start) + 1;
    }

    private int parametersEnd() {
        if (isField()) return 0;
        int at = 1;
        while (descriptor.charAt(at) != ')') at = typeEnd(at);
        return at + 1;
    }

    public Metadata metadata() {
        if (metadata == null) metadata = new Metadata(holder, isField() ? Metadata.FIELD : Metadata.METHOD, index);
        return metadata;
    }

    /** Reads this field. The natives trust their callers to have checked the receiver and the value. */
    public long getBits(Object receiver) { return getBits(holder, index, receiver); }

    public Object getReference(Object receiver) { return getReference(holder, index, receiver); }

    /** Writes {@code bits} or {@code reference}, whichever this field holds. */
    public void set(Object receiver, long bits, Object reference) { set(holder, index, receiver, bits, reference); }

    /** Calls this method, or this constructor on a new object. */
    public Object invoke(Object receiver, Object[] arguments, boolean dispatches) throws InvocationTargetException {
        if (!isStatic() && !isConstructor() && !holder.isInstance(receiver)) {
            throw new IllegalArgumentException(
                    "object of type " + receiver.getClass().getName() + " is not an instance of " + holder.getName());
        }
        Class<?>[] types = parameters();
        int count = arguments == null ? 0 : arguments.length;
        if (count != types.length) {
            throw new IllegalArgumentException("wrong number of arguments: " + count + " expected: " + types.length);
        }
        // The extra element takes a primitive result.
        long[] bits = new long[count + 1];
        Object[] references = new Object[count];
        for (int i = 0; i < count; i++) {
            Object argument = arguments[i];
            char kind = Primitives.kindOf(types[i]);
            if (Primitives.widens(Primitives.kindIn(argument), kind)) {
                bits[i] = Primitives.unbox(argument, kind);
            } else if (kind == Primitives.REFERENCE && (argument == null || types[i].isInstance(argument))) {
                references[i] = argument;
            } else {
                throw new IllegalArgumentException("argument type mismatch");
            }
        }
        if (isStatic() || isConstructor()) Classes.initialize(holder);
        if (isConstructor()) receiver = allocate(holder);
        Object result;
        try {
            result = invoke(holder, index, dispatches, receiver, bits, references);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
        if (isConstructor()) return receiver;
        return descriptor.endsWith(";") || !type().isPrimitive() ? result
                : Primitives.box(bits[count], Primitives.kindOf(type()));
    }

    long offset() { return offset(holder, index); }

    private static native long offset(Class<?> holder, int index);

    private static native long getBits(Class<?> holder, int index, Object receiver);

    private static native Object getReference(Class<?> holder, int index, Object receiver);

    private static native void set(Class<?> holder, int index, Object receiver, long bits, Object reference);

    private static native Object allocate(Class<?> holder);

    private static native Object invoke(
            Class<?> holder, int index, boolean dispatches, Object receiver, long[] bits, Object[] references);
}
