package jdk.internal.reflect;

import jdk.internal.core.reflect.Access;

/** What the JDK's classes ask of reflection beyond its public methods. */
public final class Reflection {
    private Reflection() {}

    public static Class<?> getCallerClass() { return Access.caller(1); }

    public static void ensureMemberAccess(Class<?> caller, Class<?> holder, Class<?> target, int modifiers)
            throws IllegalAccessException {
        Access.check(caller, holder, target, modifiers);
    }

    public static boolean verifyMemberAccess(Class<?> caller, Class<?> holder, Class<?> target, int modifiers) {
        return Access.allows(caller, holder, target, modifiers);
    }

    public static boolean verifyModuleAccess(Module caller, Class<?> type) {
        return type.getModule().isExported(type.getPackageName(), caller);
    }

    public static boolean areNestMates(Class<?> first, Class<?> second) { return first.isNestmateOf(second); }
}
