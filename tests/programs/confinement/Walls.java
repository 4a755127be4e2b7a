import java.io.*;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.net.ServerSocket;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/** What a program is refused. The expected output is dexlift's own, since HotSpot allows much of this. */
public class Walls {
    static volatile Object shared;

    static void attempt(String what, Callable<?> step) {
        try {
            step.call();
            System.out.println(what + ": allowed");
        } catch (Throwable refusal) {
            while (refusal.getCause() != null) refusal = refusal.getCause();
            String message = String.valueOf(refusal.getMessage());
            System.out.println(what + ": " + (message.matches(".*dexlift (does not support|offers no) .*") ? "unsupported" : refusal.getClass().getSimpleName()));
        }
    }

    static Object open(AccessibleObject member) {
        member.setAccessible(true);
        return member;
    }

    public static void main(String[] args) throws Exception {
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        Field value = String.class.getDeclaredField("value");
        Method opener = AccessibleObject.class.getMethod("setAccessible", boolean.class);
        attempt("own member", () -> open(Walls.class.getDeclaredMethod("open", AccessibleObject.class)));
        attempt("public member", () -> open(String.class.getMethod("length")));
        attempt("private field", () -> value.get("text"));
        attempt("opening it", () -> open(value));
        attempt("opening it by reflection", () -> opener.invoke(value, true));
        attempt("opening it from a library's loop", () -> {
            Map.of(value, true).forEach(Field::setAccessible);
            return null;
        });
        attempt("the flag itself", () -> open(AccessibleObject.class.getDeclaredField("isOpen")));
        attempt("internal method", () -> unsafe.getMethod("getUnsafe").invoke(null));
        attempt("opening that", () -> open(unsafe.getMethod("getUnsafe")));
        attempt("internal proxy", () -> Proxy.getProxyClass(null, Class.forName("jdk.internal.access.JavaLangAccess")));
        attempt("internal service", () -> ServiceLoader.load(Class.forName("sun.util.locale.provider.LocaleDataMetaInfo")));
        attempt("private lookup", () -> MethodHandles.privateLookupIn(String.class, MethodHandles.lookup()));
        attempt("variable handle", () -> MethodHandles.lookup().unreflectVarHandle(value));
        attempt("field updater", () -> AtomicReferenceFieldUpdater.newUpdater(FilterInputStream.class, InputStream.class, "in"));
        attempt("updater of a static", () -> AtomicReferenceFieldUpdater.newUpdater(Walls.class, Object.class, "shared"));

        attempt("sockets", () -> new ServerSocket(0));
        attempt("processes", () -> new ProcessBuilder("true").start());
    }
}
