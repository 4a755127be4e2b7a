package java.lang.reflect;

import java.io.Serializable;
import java.util.Objects;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Members;
import jdk.internal.core.reflect.Namespace;
import jdk.internal.core.reflect.Primitives;

/** The superclass of classes that are made at run time to pass the calls of interfaces to a handler. */
public class Proxy implements Serializable {
    private static final int MAX_INTERFACES = 65535;

    protected InvocationHandler h;
    private transient ProxyClass shape;

    protected Proxy(InvocationHandler handler) { h = Objects.requireNonNull(handler); }

    public static Class<?> getProxyClass(ClassLoader loader, Class<?>... interfaces) {
        if (interfaces.length > MAX_INTERFACES) {
            throw new IllegalArgumentException("interface limit exceeded: " + interfaces.length);
        }
        Class<?>[] own = interfaces.clone();
        for (Class<?> type : own) checkVisible(loader, type);
        return ProxyClass.implementing(loader, own).type;
    }

    private static void checkVisible(ClassLoader loader, Class<?> type) {
        if (!type.isInterface() || loader == type.getClassLoader()) return;
        if ((loader == null ? Namespace.LIBRARY : loader.namespace$()).named(type.getName()) != type) {
            throw new IllegalArgumentException(
                    type.getName() + " referenced from a method is not visible from class loader: " + loader);
        }
    }

    public static Object newProxyInstance(ClassLoader loader, Class<?>[] interfaces, InvocationHandler handler) {
        Objects.requireNonNull(handler);
        Declaration constructor = Members.of(getProxyClass(loader, interfaces)).constructors[0];
        try {
            return constructor.invoke(null, new Object[] {handler}, true);
        } catch (InvocationTargetException failure) {
            throw (Error) failure.getCause();
        }
    }

    public static boolean isProxyClass(Class<?> type) { return ProxyClass.of(Objects.requireNonNull(type)) != null; }

    public static InvocationHandler getInvocationHandler(Object proxy) {
        if (!isProxyClass(proxy.getClass())) throw new IllegalArgumentException("not a proxy instance");
        return ((Proxy) proxy).h;
    }

    /** Whether one of a proxy class's own interfaces has the method, not overridden. */
    static boolean inherits(Class<?> proxyClass, Declaration method) {
        for (Class<?> type : proxyClass.getInterfaces()) {
            if (Members.find(Members.of(type).publicMethods(), method.name, method.descriptor) == method) return true;
        }
        return false;
    }

    /** Each generated method calls this with its number and its boxed arguments. */
    protected final Object dispatch$(int number, Object[] arguments) throws Throwable {
        if (shape == null) shape = ProxyClass.of(getClass());
        Object result;
        try {
            result = h.invoke(this, shape.methods[number], arguments.length == 0 ? null : arguments);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw shape.declares(number, checked) ? checked : new UndeclaredThrowableException(checked);
        }
        return checkBox(result, shape.results[number]);
    }

    /** Unlike a reflective call, a proxy does not widen: a primitive result must come in its own box. */
    private static Object checkBox(Object result, Class<?> type) {
        char kind = Primitives.kindOf(type);
        if (result == null && type.isPrimitive() && type != void.class) {
            throw new NullPointerException("Cannot invoke \"" + Primitives.box(0, kind).getClass().getName() + "." + type
                    + "Value()\" because the return value of \"java.lang.reflect.InvocationHandler.invoke(Object, "
                    + "java.lang.reflect.Method, Object[])\" is null");
        }
        return switch (kind) {
            case 'Z' -> (Boolean) result;
            case 'B' -> (Byte) result;
            case 'C' -> (Character) result;
            case 'S' -> (Short) result;
            case 'I' -> (Integer) result;
            case 'J' -> (Long) result;
            case 'F' -> (Float) result;
            case 'D' -> (Double) result;
            default -> result;
        };
    }
}
