import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** Which interfaces a proxy may join, and what it makes of its handler's results. */
public class Proxies {
    interface Objects { Object get(); }

    interface Strings { String get(); }

    interface Integers { Integer get(); }

    interface Texts { CharSequence get(); }

    interface Ordered { Comparable<?> get(); }

    interface Nothing { void get(); }

    interface Ints { int get(); }

    interface Longs { long get(); }

    interface Overloads { int get(int index); }

    public interface Base { default int sign() { return 1; } }

    public interface Derived extends Base { default int sign() { return -1; } }

    interface Attempt { Object run() throws Exception; }

    static void show(Attempt attempt) {
        try {
            System.out.println(attempt.run());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static Object proxy(InvocationHandler handler, Class<?>... interfaces) {
        return Proxy.newProxyInstance(Proxies.class.getClassLoader(), interfaces, handler);
    }

    static Object answering(Object answer, Class<?>... interfaces) { return proxy((self, method, values) -> answer, interfaces); }

    public static void main(String[] args) {
        Class<?>[][] joined = {
            {Objects.class, Strings.class}, {Strings.class, Integers.class}, {Objects.class, Nothing.class},
            {Ints.class, Longs.class}, {Ints.class, Integers.class}, {Texts.class, Ordered.class},
            {Texts.class, Ordered.class, Strings.class}, {Objects.class, Strings.class, Integers.class},
            {Strings.class, Overloads.class}, {Strings.class, Strings.class}, {String.class}, {},
        };
        for (Class<?>[] interfaces : joined) show(() -> answering("made", interfaces));
        System.out.println(Object.class.getMethods().length + " methods are left to Object");

        show(() -> ((Ints) answering(null, Ints.class)).get());
        show(() -> ((Longs) answering(1, Longs.class)).get());
        show(() -> ((Base) proxy(InvocationHandler::invokeDefault, Derived.class)).sign());
        show(() -> ((Base) proxy((self, method, values) -> InvocationHandler.invokeDefault(self, Base.class.getMethod("sign")),
                Derived.class)).sign());
        show(() -> Proxy.newProxyInstance(null, new Class<?>[] {Base.class}, (self, method, values) -> null));
        show(() -> Proxy.getProxyClass(null, new Class<?>[65536]));
        try {
            answering(null, Base.class, null);
        } catch (NullPointerException e) {
            System.out.println("null is no interface");
        }
        Class<?> type = answering(null, Strings.class).getClass();
        System.out.println(type.descriptorString().equals("L" + type.getName() + ";"));
    }
}
