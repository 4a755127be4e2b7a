package java.lang.reflect;

import jdk.internal.core.Refusal;
import jdk.internal.core.android.ReflectionFaults;
import jdk.internal.core.reflect.Access;

abstract class FieldAndroidPatch extends AccessibleObject {
    private native void set$(Object receiver, Object value) throws IllegalAccessException;

    public void set(Object receiver, Object value) throws IllegalAccessException {
        ReflectionFaults.checkReceiver(declaration, receiver);
        ReflectionFaults.checkValue(declaration, value);
        set$(receiver, value);
    }

    /** ART lets reflection write a static final field. */
    public boolean mayWriteFinal$() {
        Class<?> holder = declaration.holder;
        if (!isAccessible() || holder.isRecord() || holder.isHidden()) return false;
        // Compiled code takes the library's final fields for constants.
        if (!Access.isLibrary(holder) || !declaration.isStatic() && !Access.isOpenToPrograms(declaration)) return true;
        Refusal.note("writing the library's final field " + holder.getName() + "." + declaration.name);
        return false;
    }
}
