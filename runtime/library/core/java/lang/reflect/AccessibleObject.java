package java.lang.reflect;

import java.lang.annotation.Annotation;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Declaration;

/** A member whose access checks can be switched off. The library's hidden members stay closed to programs. */
public class AccessibleObject implements AnnotatedElement {
    /** Null in a program's own subclass. */
    final Declaration declaration;
    private boolean isOpen;

    protected AccessibleObject() { this(null); }

    AccessibleObject(Declaration declaration) { this.declaration = declaration; }

    public final Declaration declaration$() { return declaration; }

    public static void setAccessible(AccessibleObject[] members, boolean open) {
        for (AccessibleObject member : members) member.requireOpenable(open);
        for (AccessibleObject member : members) member.setAccessible(open);
    }

    public void setAccessible(boolean open) {
        requireOpenable(open);
        isOpen = open;
    }

    public final boolean trySetAccessible() { return isOpen = isOpen || mayOpen(); }

    public boolean isAccessible() { return isOpen; }

    public final boolean canAccess(Object receiver) {
        if (declaration == null) return isOpen;
        boolean hasReceiver = !declaration.isStatic() && !declaration.isConstructor();
        if (hasReceiver == (receiver == null)) {
            throw new IllegalArgumentException((hasReceiver ? "null" : "non-null") + " object for " + this);
        }
        if (hasReceiver && !declaration.holder.isInstance(receiver)) {
            throw new IllegalArgumentException("object is not an instance of " + declaration.holder.getName());
        }
        return isOpen || Access.allows(Access.caller(0), declaration.holder, target(receiver), declaration.modifiers);
    }

    private boolean mayOpen() { return declaration == null || Access.mayOpen(declaration); }

    private void requireOpenable(boolean open) {
        if (open && !mayOpen()) {
            throw new InaccessibleObjectException(
                    "Unable to make " + this + " accessible: the class library is not open to programs");
        }
    }

    private Class<?> target(Object obj) {
        if (declaration.isStatic()) return null;
        return declaration.isConstructor() ? declaration.holder : obj.getClass();
    }

    /** Also refuses a null receiver where one is needed. */
    final void checkAccess(Object receiver) throws IllegalAccessException {
        Class<?> target = target(receiver);
        if (!isOpen) Access.checkCaller(declaration.holder, target, declaration.modifiers);
    }

    @Override
    public <T extends Annotation> T getAnnotation(Class<T> type) { return getDeclaredAnnotation(type); }

    @Override
    public Annotation[] getAnnotations() { return getDeclaredAnnotations(); }

    @Override
    public Annotation[] getDeclaredAnnotations() { return declaration.metadata().annotations().clone(); }
}
