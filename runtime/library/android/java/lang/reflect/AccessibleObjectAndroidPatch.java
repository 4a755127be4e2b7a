package java.lang.reflect;

import jdk.internal.core.Refusal;
import jdk.internal.core.android.ReflectionFaults;
import jdk.internal.core.reflect.Declaration;

abstract class AccessibleObjectAndroidPatch {
    private Declaration declaration;

    private native Class<?> target$(Object receiver);
    private native boolean mayOpen$();

    private Class<?> target(Object receiver) {
        ReflectionFaults.checkReceiver(declaration, receiver);
        return target$(receiver);
    }

    /** Android has no modules, so a device might have opened it. */
    private boolean mayOpen() {
        if (mayOpen$()) return true;
        Refusal.note("opening the library's member " + declaration.holder.getName() + "." + declaration.name);
        return false;
    }
}
