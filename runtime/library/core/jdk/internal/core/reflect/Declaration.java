package jdk.internal.core.reflect;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import jdk.internal.misc.Raw;
import jdk.internal.vm.annotation.Stable;

/**
 * A field, a method or a constructor. Its types are loaded when they are asked for, so a member that names a missing
 * class does not hide the others. Nothing here checks access, and for a field nothing checks the receiver or the value.
 */
public final class Declaration {
    /** So many calls go through the VM before a method gets an accessor. */
    private static final int SLOW_CALLS = 16;

    public final Class<?> holder;
    /** Its place among the holder's fields or methods. */
    public final int index;
    public final String name;
    public final String descriptor;
    public final int modifiers;
    /** For a field, its kind as {@link Primitives} names it. */
    public final char kind;
    /** For a constructor, the class of the objects that it is run on. */
    public final Class<?> made;

    // What is worked out on first use. A thread that sees no value works it out again.
    @Stable private Class<?> type;
    @Stable private Class<?>[] parameters;
    @Stable private Accessor accessor;
    @Stable private long offset;
    @Stable private long writableOffset;
    @Stable private boolean isInitialized;
    private volatile Metadata metadata;
    private int calls;

    Declaration(Class<?> holder, int index, String name, String descriptor, int modifiers, Class<?> made) {
        this.holder = holder;
        this.index = index;
        this.name = name;
        this.descriptor = descriptor;
        this.modifiers = modifiers;
        this.made = made;
        kind = Primitives.kindOf(descriptor);
    }

    public boolean isField() { return kind != '('; }
    public boolean isConstructor() { return made != null; }
    public boolean isStatic() { return Modifier.isStatic(modifiers); }

    /** This constructor, for objects of a subclass whose own constructors do not run. */
    public Declaration forSubclass(Class<?> subclass) {
        return new Declaration(holder, index, name, descriptor, modifiers, subclass.asSubclass(holder));
    }

    /** The type of a field, or the result of a method. */
    public Class<?> type() {
        Class<?> known = type;
        return known != null ? known : (type = Classes.load(holder, Classes.result(descriptor)));
    }

    /** The array is shared. */
    public Class<?>[] parameters() {
        Class<?>[] known = parameters;
        if (known != null) return known;
        known = Classes.parameters(holder, descriptor);
        Raw.fence();
        return parameters = known;
    }

    public Metadata metadata() {
        if (metadata == null) metadata = new Metadata(holder, isField() ? Metadata.FIELD : Metadata.METHOD, index);
        return metadata;
    }

    public void initializeHolder() {
        if (!isInitialized && Classes.initialize(holder)) isInitialized = true;
    }

    // Fields

    /** The field's offset, or its address if it is static. It may only be read there. */
    public long offset() {
        long known = offset;
        return known != 0 ? known : (offset = offset(holder, index, false));
    }

    /** The same, after compiled code has stopped taking the field for constant. */
    public long writableOffset() {
        long known = writableOffset;
        return known != 0 ? known : (writableOffset = offset(holder, index, true));
    }

    private Object base(Object receiver) { return isStatic() ? null : receiver; }

    private void order() {
        if (Modifier.isVolatile(modifiers)) Raw.fence();
    }

    public Object get(Object receiver) {
        if (kind != Primitives.REFERENCE) return Primitives.box(getBits(receiver), kind);
        Object value = Raw.getReference(base(receiver), offset());
        order();
        return value;
    }

    public long getBits(Object receiver) {
        Object base = base(receiver);
        long at = offset();
        long bits = switch (kind) {
            case 'Z', 'B' -> Raw.getByte(base, at);
            case 'C' -> Raw.getChar(base, at);
            case 'S' -> Raw.getShort(base, at);
            case 'I', 'F' -> Raw.getInt(base, at);
            default -> Raw.getLong(base, at);
        };
        order();
        return bits;
    }

    /** A primitive comes in a box that widens to the field's type. */
    public void set(Object receiver, Object value) {
        Object base = base(receiver);
        long at = writableOffset();
        order();
        switch (kind) {
            case Primitives.REFERENCE -> Raw.putReference(base, at, value);
            case 'Z', 'B' -> Raw.putByte(base, at, (byte) Primitives.unbox(value, kind));
            case 'C', 'S' -> Raw.putShort(base, at, (short) Primitives.unbox(value, kind));
            case 'I', 'F' -> Raw.putInt(base, at, (int) Primitives.unbox(value, kind));
            default -> Raw.putLong(base, at, Primitives.unbox(value, kind));
        }
        order();
    }

    // Methods

    /** Unless it dispatches, it runs this very method whatever the receiver's class. */
    public Accessor newAccessor(boolean dispatches) { return (Accessor) newAccessor(holder, index, dispatches); }

    /** Calls this method, or this constructor on a new object. */
    public Object invoke(Object receiver, Object[] arguments, boolean dispatches) throws InvocationTargetException {
        Accessor direct = accessor;
        if (direct != null && dispatches && (arguments == null ? 0 : arguments.length) == parameters().length) {
            try {
                Object result = direct.call$(receiver, arguments, 0);
                if (result != direct) return result;
            } catch (Throwable thrown) {
                throw new InvocationTargetException(thrown);
            }
        }
        return invokeSlowly(receiver, arguments, dispatches);
    }

    private Object invokeSlowly(Object receiver, Object[] arguments, boolean dispatches) throws InvocationTargetException {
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
            char wanted = Primitives.kindOf(types[i]);
            if (Primitives.widens(Primitives.kindIn(argument), wanted)) {
                bits[i] = Primitives.unbox(argument, wanted);
            } else if (wanted == Primitives.REFERENCE && (argument == null || types[i].isInstance(argument))) {
                references[i] = argument;
            } else {
                throw new IllegalArgumentException("argument type mismatch");
            }
        }
        if (isStatic() || isConstructor()) initializeHolder();
        if (isConstructor()) receiver = allocate(made);
        if (++calls == SLOW_CALLS && (made == null || made == holder) && Classes.find(holder, Classes.result(descriptor)) != null) {
            accessor = newAccessor(true);
        }
        Object result;
        try {
            result = invoke(holder, index, dispatches, receiver, bits, references);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
        if (isConstructor()) return receiver;
        return descriptor.endsWith(";") || !type().isPrimitive() ? result : Primitives.box(bits[count], Primitives.kindOf(type()));
    }

    private static native long offset(Class<?> holder, int index, boolean isForWriting);
    private static native Object allocate(Class<?> holder);
    private static native Object newAccessor(Class<?> holder, int index, boolean dispatches);

    private static native Object invoke(
            Class<?> holder, int index, boolean dispatches, Object receiver, long[] bits, Object[] references);
}
