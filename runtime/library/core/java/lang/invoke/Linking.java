package java.lang.invoke;

import static java.lang.invoke.MethodHandleInfo.REF_getField;
import static java.lang.invoke.MethodHandleInfo.REF_getStatic;
import static java.lang.invoke.MethodHandleInfo.REF_invokeInterface;
import static java.lang.invoke.MethodHandleInfo.REF_invokeSpecial;
import static java.lang.invoke.MethodHandleInfo.REF_invokeStatic;
import static java.lang.invoke.MethodHandleInfo.REF_invokeVirtual;
import static java.lang.invoke.MethodHandleInfo.REF_newInvokeSpecial;
import static java.lang.invoke.MethodHandleInfo.REF_putStatic;

import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Objects;
import jdk.internal.core.Refusal;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Members;

/** Finds the member for a direct method handle, as an instruction of the lookup's class would. */
final class Linking {
    private Linking() {}

    static Declaration findField(Class<?> holder, String name, Class<?> type, boolean isStatic)
            throws NoSuchFieldException, IllegalAccessException {
        Declaration found =
                Members.find(Members.of(holder).allFields(), Objects.requireNonNull(name), type.descriptorString());
        if (found != null && found.type() == type && found.isStatic() == isStatic) return found;
        String what = "no such field: " + holder.getName() + "." + name + "/" + type.getName();
        if (found != null && found.isStatic() != isStatic) throw new IllegalAccessException(what);
        if (Classes.lacks(holder, name)) Refusal.note("the member " + holder.getName() + "." + name);
        throw new NoSuchFieldException(what);
    }

    static MethodHandle field(MethodHandles.Lookup lookup, int kind, Class<?> holder, String name, Class<?> type)
            throws NoSuchFieldException, IllegalAccessException {
        Declaration field = findField(holder, name, type, kind == REF_getStatic || kind == REF_putStatic);
        return ofField(lookup, holder, new Field(field), kind > REF_getStatic);
    }

    static MethodHandle ofField(MethodHandles.Lookup lookup, Class<?> holder, Field field, boolean writes)
            throws IllegalAccessException {
        Declaration declared = field.declaration$();
        if (writes && Modifier.isFinal(declared.modifiers) && !field.mayWriteFinal$()) {
            throw new IllegalAccessException("final field has no write access: " + holder.getName() + "."
                    + declared.name);
        }
        int kind = REF_getField + (declared.isStatic() ? 1 : 0) + (writes ? 2 : 0);
        return new MemberInfo(kind, declared).toHandle(field.isAccessible() ? holder : lookup.admit(holder, declared));
    }

    private static Declaration findMethod(Class<?> holder, String name, MethodType type) {
        String descriptor = type.descriptorString();
        if (name.equals("<init>")) return Members.find(Members.of(holder).constructors, name, descriptor);
        for (Class<?> above = holder; above != null; above = above.getSuperclass()) {
            Declaration found = Members.find(Members.of(above).methods, name, descriptor);
            if (found != null) return found;
        }
        Declaration inherited = Members.find(Members.of(holder).publicMethods(), name, descriptor);
        return inherited != null ? inherited : Members.find(Members.of(Object.class).publicMethods(), name, descriptor);
    }

    static MethodHandle method(MethodHandles.Lookup lookup, int kind, Class<?> holder, String name, MethodType type)
            throws NoSuchMethodException, IllegalAccessException {
        if (kind == REF_invokeVirtual) {
            MethodHandle special = ofPolymorphic(holder, name, type);
            if (special != null) return special;
        }
        boolean isNamedRight = name.equals("<init>") == (kind == REF_newInvokeSpecial);
        Declaration found = isNamedRight ? findMethod(holder, name, type) : null;
        String what = "no such " + (kind == REF_newInvokeSpecial ? "constructor: " : "method: ") + holder.getName()
                + "." + name + type
                + "/" + MethodHandleInfo.referenceKindToString(kind);
        if (found == null || new MemberInfo(kind, found).getMethodType() != type) {
            if (Classes.lacks(holder, name)) Refusal.note("the member " + holder.getName() + "." + name + type);
            throw new NoSuchMethodException(what);
        }
        if (found.isStatic() != (kind == REF_invokeStatic)) throw new IllegalAccessException(what);
        return kind == REF_invokeSpecial ? special(lookup, holder, found)
                : new MemberInfo(kindOf(found, holder), found).toHandle(lookup.admit(holder, found));
    }

    /** The methods that no class declares with the type that they are called with. */
    private static MethodHandle ofPolymorphic(Class<?> holder, String name, MethodType type) {
        if (holder == MethodHandle.class && (name.equals("invoke") || name.equals("invokeExact"))) {
            return Combinators.invoker(type, name.equals("invokeExact"));
        }
        if (holder.isArray() && name.equals("clone") && type == MethodType.methodType(Object.class)) {
            return MethodHandle.of(type.appendParameterTypes(holder), arguments -> {
                int length = Array.getLength(arguments[0]);
                Object copy = Array.newInstance(arguments[0].getClass().getComponentType(), length);
                System.arraycopy(arguments[0], 0, copy, 0, length);
                return copy;
            });
        }
        for (VarHandle.AccessMode mode : holder == VarHandle.class ? VarHandle.AccessMode.values()
                : new VarHandle.AccessMode[0]) {
            if (mode.methodName().equals(name)) return MethodHandles.varHandleInvoker(mode, type);
        }
        return null;
    }

    private static int kindOf(Declaration method, Class<?> holder) {
        if (method.isStatic()) return REF_invokeStatic;
        if (method.isConstructor()) return REF_newInvokeSpecial;
        return holder.isInterface() && method.holder.isInterface() ? REF_invokeInterface : REF_invokeVirtual;
    }

    static MethodHandle ofExecutable(MethodHandles.Lookup lookup, Executable member) throws IllegalAccessException {
        Declaration declared = member.declaration$();
        if (declared.isConstructor() && declared.made != declared.holder) {
            throw new IllegalAccessException("it is for serialization");
        }
        Class<?> receiver = member.isAccessible() ? declared.holder : lookup.admit(declared.holder, declared);
        return new MemberInfo(kindOf(declared, declared.holder), declared).toHandle(receiver);
    }

    /** As {@code super.f()} in the lookup's class, which cannot pass over an override in that class's superclasses. */
    static MethodHandle special(MethodHandles.Lookup lookup, Class<?> holder, Declaration method)
            throws IllegalAccessException {
        Class<?> caller = lookup.lookupClass();
        lookup.admit(holder, method);
        if (method.isStatic() || !method.holder.isAssignableFrom(caller)) {
            throw new IllegalAccessException("no such method: " + holder.getName() + "." + method.name
                    + "/invokeSpecial");
        }
        if (holder != caller && !holder.isInterface() && !Modifier.isPrivate(method.modifiers)
                && !caller.isInterface()) {
            method = findMethod(caller.getSuperclass(), method.name,
                    new MemberInfo(REF_invokeSpecial, method).getMethodType());
        }
        return new MemberInfo(REF_invokeSpecial, method).toHandle(caller);
    }
}
