package jdk.internal.core.reflect;

import java.lang.reflect.Modifier;

/** Who may reflect on what: Java's rules, and the wall around the library's internals. */
public final class Access {
    private Access() {}

    /**
     * The class whose code called into reflection, after {@code skip} further frames. A lambda counts as the class
     * that made it, so that the library cannot be made to call on a program's behalf. Null if the embedder called, or
     * if the library did so by reflection.
     */
    public static native Class<?> caller(int skip);

    /** The class of the innermost frame that is not the library's, or null. */
    public static native Class<?> nearestOfProgram();

    public static boolean isLibrary(Class<?> type) { return type != null && Classes.has(type, Classes.LIBRARY); }

    /** Whether any code at all may use such a member. */
    private static boolean isOpenToAll(Class<?> holder, int modifiers) {
        int traits = holder.traits$() & (Classes.PUBLIC_TO_VM | Classes.INTERNAL);
        return Modifier.isPublic(modifiers) && traits == Classes.PUBLIC_TO_VM;
    }

    public static boolean sharePackage(Class<?> first, Class<?> second) {
        return first.getClassLoader() == second.getClassLoader() && first.getPackageName().equals(second.getPackageName());
    }

    /** {@code target} is the class of the receiver, or null for a static member. */
    public static boolean allows(Class<?> caller, Class<?> holder, Class<?> target, int modifiers) {
        if (caller == holder || isOpenToAll(holder, modifiers)) return true;
        if (caller == null || Classes.has(holder, Classes.INTERNAL) && !isLibrary(caller)) return false;
        if (Modifier.isPrivate(modifiers)) return caller.isNestmateOf(holder);
        if (sharePackage(caller, holder)) return true;
        if (!Classes.has(holder, Classes.PUBLIC_TO_VM)) return false;
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers) && holder.isAssignableFrom(caller)
                && (target == null || caller.isAssignableFrom(target));
    }

    public static void check(Class<?> caller, Class<?> holder, Class<?> target, int modifiers)
            throws IllegalAccessException {
        if (allows(caller, holder, target, modifiers)) return;
        String access = modifiers == 0 ? "package access" : "modifiers \"" + Modifier.toString(modifiers) + "\"";
        String why = Classes.has(holder, Classes.INTERNAL) ? ", which is internal to the library" : " with " + access;
        String module = holder.getModule().isNamed() ? " (in " + holder.getModule() + ")" : "";
        throw new IllegalAccessException(caller + " cannot access a member of " + holder + module + why);
    }

    /** Checks for the caller of reflection, who is looked for only if it matters. */
    public static void checkCaller(Class<?> holder, Class<?> target, int modifiers) throws IllegalAccessException {
        if (!isOpenToAll(holder, modifiers)) check(caller(0), holder, target, modifiers);
    }

    /** Whether the caller of reflection may switch off the checks for a member. */
    public static boolean mayOpen(Declaration member) {
        return isOpenToPrograms(member) || isLibrary(caller(0));
    }

    public static boolean isOpenToPrograms(Declaration member) {
        if (!isLibrary(member.holder) || isOpenToAll(member.holder, member.modifiers)) return true;
        // This is how everyone gets at it.
        return member.holder.getName().equals("sun.misc.Unsafe") && member.name.equals("theUnsafe");
    }

    /** Whether a program may make an object of a class without running its constructor. */
    public static boolean mayAllocate(Class<?> type) { return !isLibrary(type) || isOpenToAll(type, Modifier.PUBLIC); }
}
