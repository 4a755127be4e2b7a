package jdk.internal.core.reflect;

import java.lang.reflect.InvocationTargetException;
import jdk.internal.core.android.ReflectionFaults;

abstract class DeclarationAndroidPatch {
    private native Object invokeSlowly$(Object receiver, Object[] arguments, boolean dispatches)
            throws InvocationTargetException;

    private Object invokeSlowly(Object receiver, Object[] arguments, boolean dispatches)
            throws InvocationTargetException {
        Declaration self = (Declaration) (Object) this;
        ReflectionFaults.checkReceiver(self, receiver);
        ReflectionFaults.checkArguments(self, arguments);
        return invokeSlowly$(receiver, arguments, dispatches);
    }
}
