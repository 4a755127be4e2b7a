package java.lang.invoke;

import java.util.Collections;
import jdk.internal.core.reflect.Primitives;

/** The accesses of a {@link VarHandle}, as method handles. */
final class AccessModes {
    private AccessModes() {}

    /** The name by which {@link VarHandle#access$} knows a mode. */
    static String operation(VarHandle.AccessMode mode) {
        String name = mode.methodName(), stem = name.replaceAll("Volatile|Acquire|Release|Opaque|Plain", "");
        return stem.length() == 3 && name.length() > 3 ? stem + "Volatile" : stem.replace("weakC", "c");
    }

    static MethodType typeOf(VarHandle handle, VarHandle.AccessMode mode) {
        String operation = operation(mode);
        int values = operation.startsWith("compare") ? 2 : operation.equals("get") || operation.equals("getVolatile")
                ? 0 : 1;
        Class<?> result = operation.equals("compareAndSet") ? boolean.class : operation.startsWith("set") ? void.class
                : handle.varType();
        return MethodType.methodType(result,
                handle.coordinateTypes()).appendParameterTypes(Collections.nCopies(values, handle.varType()));
    }

    static MethodHandle invoker(VarHandle.AccessMode mode, MethodType type, boolean isExact) {
        StringBuilder letters = new StringBuilder();
        for (Class<?> parameter : type.parameterList()) letters.append(Primitives.kindOf(parameter));
        Class<?> result = type.returnType();
        String operation = operation(mode), kinds = letters.append(Primitives.kindOf(result)).toString(),
                descriptor = type.descriptorString();
        return MethodHandle.of(type.insertParameterTypes(0, VarHandle.class), arguments -> {
            VarHandle handle = (VarHandle) arguments[0];
            if (isExact && typeOf(handle, mode) != type) {
                throw new WrongMethodTypeException("handle's method type " + typeOf(handle, mode) + " but found "
                        + type);
            }
            Object value = handle.access$(operation, kinds, descriptor, Combinators.splice$(arguments, 0, 1, 0));
            return result == void.class ? null : Conversions.fit(value, result);
        });
    }
}
