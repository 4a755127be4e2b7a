import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** Annotations and proxies. */
public class Annotated {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Info {
        String name() default "none";

        long[] sizes() default {};

        Class<?> type() default void.class;

        ElementType kind() default ElementType.FIELD;

        boolean flag() default true;

        Tag inner() default @Tag('d');
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Repeatable(Tags.class)
    @interface Tag {
        char value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tags {
        Tag[] value();
    }

    @interface Unseen {}

    @Info(name = "base", sizes = {1, 2}, type = int[].class)
    @Tag('a')
    @Tag('b')
    @Unseen
    static class Base {
        @Tag('a')
        int field;

        @Deprecated
        void method(int plain, @Tag('p') String tagged) {}
    }

    static class Derived extends Base {}

    record Point(@Tag('x') int x) {}

    interface Service {
        long twice(int value, double ignored);

        void fail(boolean declared) throws java.io.IOException;

        default String greet(String name) { return "hello " + name; }
    }

    static Object handle(Object proxy, Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "twice": return (Integer) arguments[0] < 0 ? (Object) 1 : (Object) (2L * (Integer) arguments[0]);
            case "fail": throw (Boolean) arguments[0] ? new java.io.IOException() : new InterruptedException();
            case "greet": return InvocationHandler.invokeDefault(proxy, method, arguments) + "!";
            case "hashCode": return null;
            default: return method.getDeclaringClass() + " " + Arrays.toString(arguments);
        }
    }

    public static void main(String[] args) throws Exception {
        Info info = Derived.class.getAnnotation(Info.class);
        System.out.println(info.name() + Arrays.toString(info.sizes()) + info.type() + info.kind() + info.flag() + info.inner().value());
        System.out.println(Derived.class.getAnnotations().length + " " + Derived.class.getDeclaredAnnotations().length + " " + Base.class.getAnnotations().length);
        Tag[] tags = Base.class.getAnnotationsByType(Tag.class);
        Tag onField = Base.class.getDeclaredField("field").getAnnotation(Tag.class);
        System.out.println(tags.length + " " + tags[0].equals(onField) + " " + tags[1].equals(onField) + " " + onField.hashCode());
        Method method = Base.class.getDeclaredMethod("method", int.class, String.class);
        System.out.println(method.isAnnotationPresent(Deprecated.class) + " " + method.getParameterAnnotations()[0].length + " "
                + method.getParameters()[1].getAnnotation(Tag.class).value());
        System.out.println(Info.class.getMethod("name").getDefaultValue() + " " + Info.class.getAnnotation(Retention.class));
        System.out.println(Point.class.getRecordComponents()[0].getAnnotation(Tag.class).value());

        Class<?>[] interfaces = {Service.class, Callable.class};
        Service service = (Service) Proxy.newProxyInstance(Annotated.class.getClassLoader(), interfaces, Annotated::handle);
        System.out.println(service.twice(21, 0) + " " + service.greet("you") + " " + service + " " + ((Callable<?>) service).call());
        System.out.println(Proxy.isProxyClass(service.getClass()) + " " + Proxy.isProxyClass(Base.class));
        for (Callable<?> failing : Arrays.<Callable<?>>asList(
                () -> service.twice(-1, 0), service::hashCode,
                () -> { service.fail(true); return null; }, () -> { service.fail(false); return null; },
                () -> Proxy.newProxyInstance(null, new Class<?>[] {String.class}, Annotated::handle))) {
            try {
                System.out.println(failing.call());
            } catch (Exception e) {
                System.out.println(e.getClass().getName() + " " + e.getCause());
            }
        }
    }
}
