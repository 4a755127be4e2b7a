package java.lang.invoke;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Set;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Members;

/** Wraps a method handle as an instance of an interface with one abstract method. */
public final class MethodHandleProxies {
    private record Wrapper(Class<?> type, MethodHandle target) implements InvocationHandler {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (method.isDefault()) return InvocationHandler.invokeDefault(proxy, method, arguments);
            if (method.getDeclaringClass() != Object.class) {
                MethodType called = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
                return target.asType(called).body.call$(arguments == null ? new Object[0] : arguments);
            }
            return switch (method.getName()) {
                case "equals" -> proxy == arguments[0];
                case "hashCode" -> System.identityHashCode(proxy);
                default -> proxy.getClass().getName() + "@" + Integer.toHexString(System.identityHashCode(proxy));
            };
        }
    }

    private MethodHandleProxies() {}

    public static <T> T asInterfaceInstance(Class<T> type, MethodHandle target) {
        if (!type.isInterface() || !Modifier.isPublic(type.getModifiers())) {
            throw new IllegalArgumentException("not a public interface: " + type.getName());
        }
        Set<String> names = new HashSet<>();
        for (Declaration method : Members.of(type).publicMethods()) {
            boolean isOfObject =
                    Members.find(Members.of(Object.class).publicMethods(), method.name, method.descriptor) != null;
            if (isOfObject || !Modifier.isAbstract(method.modifiers)) continue;
            names.add(method.name);
            target.asType(MethodType.methodType(method.type(), method.parameters()));
        }
        if (names.size() != 1) throw new IllegalArgumentException("not a single-method interface: " + type.getName());
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new Wrapper(type, target)));
    }

    public static boolean isWrapperInstance(Object object) {
        return object != null && Proxy.isProxyClass(object.getClass())
                && Proxy.getInvocationHandler(object) instanceof Wrapper;
    }

    private static Wrapper wrapperOf(Object object) {
        if (!isWrapperInstance(object)) throw new IllegalArgumentException("not a wrapper instance: " + object);
        return (Wrapper) Proxy.getInvocationHandler(object);
    }

    public static MethodHandle wrapperInstanceTarget(Object object) { return wrapperOf(object).target; }
    public static Class<?> wrapperInstanceType(Object object) { return wrapperOf(object).type; }
}
