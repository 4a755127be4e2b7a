package java.lang.reflect;

import java.io.Serializable;
import java.util.Objects;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Members;
import jdk.internal.core.reflect.Primitives;

/** The superclass of classes that are made at run time to pass the calls of interfaces to a handler. */
public class Proxy implements Serializable {
    protected InvocationHandler h;
    private transient ProxyClass shape;

    protected Proxy(InvocationHandler handler) { h = Objects.requireNonNull(handler); }

    public static Class<?> getProxyClass(ClassLoader loader, Class<?>... interfaces) {
        return ProxyClass.implementing(interfaces.clone()).type;
    }

    public static Object newProxyInstance(ClassLoader loader, Class<?>[] interfaces, InvocationHandler handler) {
        Objects.requireNonNull(handler);
        Declaration constructor = Members.of(getProxyClass(loader, interfaces)).constructors[0];
        try {
            return constructor.invoke(null, new Object[] {handler}, false);
        } catch (InvocationTargetException failure) {
            throw (Error) failure.getCause();
        }
    }

    public static boolean isProxyClass(Class<?> type) { return ProxyClass.of(Objects.requireNonNull(type)) != null; }

    public static InvocationHandler getInvocationHandler(Object proxy) {
        if (!isProxyClass(proxy.getClass())) throw new IllegalArgumentException("not a proxy instance");
        return ((Proxy) proxy).h;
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
        // Unlike a reflective call, a proxy does not widen.
        char kind = Primitives.kindOf(shape.results[number]);
        Object sample = Primitives.box(0, kind);
        return sample == null ? result : sample.getClass().cast(result);
    }
}
