package java.lang.reflect;

/** Receives the calls of a proxy. */
public interface InvocationHandler {
    Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable;

    static Object invokeDefault(Object proxy, Method method, Object... arguments) throws Throwable {
        Proxy.getInvocationHandler(proxy);
        if (!method.isDefault() || !method.getDeclaringClass().isInstance(proxy)) {
            throw new IllegalArgumentException("\"" + method + "\" is not a default method of the proxy");
        }
        if (!Proxy.inherits(proxy.getClass(), method.declaration)) {
            throw new IllegalArgumentException(
                    "\"" + method + "\" is overridden directly or indirectly by the proxy interfaces");
        }
        method.checkAccess(proxy);
        try {
            return method.declaration.invoke(proxy, arguments, false);
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        }
    }
}
