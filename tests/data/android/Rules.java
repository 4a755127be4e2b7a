import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** ART's messages, frames and reflection. The expected output comes from the source of Android 14. */
public class Rules extends Cases {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        String text();
        int[] counts() default {1, 2};
    }

    @Note(text = "plain")
    static class Base { int count; }
    static class Derived extends Base { Derived(int unused) {} }
    static class Traced { final String frames = frames(new Throwable().getStackTrace(), 3); }

    static final String KEY = new String("old");
    static Derived derived;
    static int[] numbers;
    static String text;
    static List<String> list;

    static String frames(StackTraceElement[] trace, int count) {
        StringJoiner names = new StringJoiner(" ");
        for (int i = 0; i < count; i++) {
            names.add(trace[i].isNativeMethod() ? trace[i].toString() : trace[i].getMethodName());
        }
        return names.toString();
    }

    static String ownTrace() { return frames(Thread.currentThread().getStackTrace(), 3); }
    static String reflected(int count) { return frames(new Throwable().getStackTrace(), count); }
    static int read() { return derived.count; }
    static int write() { return derived.count = 1; }
    static String key() { return KEY; }

    static Object set(Object value) throws Exception {
        Base.class.getDeclaredField("count").set(new Base(), value);
        return "set";
    }

    static Object copy(Object source, int from, Object destination) {
        System.arraycopy(source, from, destination, 0, 2);
        return "copied";
    }

    public static void main(String[] args) throws Exception {
        show("read", Rules::read);
        show("write", Rules::write);
        show("virtual", () -> text.indexOf("a", 1));
        show("interface", () -> list.toArray(args));
        show("length", () -> numbers.length);
        show("load", () -> numbers[0]);
        show("constant null", () -> ((int[]) null)[0]);
        show("store", () -> numbers[0] = 1);
        show("throw", () -> { throw null; });
        show("bounds", () -> args[2]);
        show("divide", () -> 1 / args.length);
        show("cast", () -> (String[]) (Object) 1);
        show("array store", () -> ((Object[]) new String[1])[0] = 1);
        show("copy null", () -> copy(args, 0, null));
        show("copy object", () -> copy("", 0, args));
        show("copy bounds", () -> copy(new int[2], 1, new long[3]));
        show("copy types", () -> copy(new int[2], 0, new long[2]));
        show("copy element", () -> copy(new Object[] {"", "", 1}, 1, new String[2]));

        Method reflected = Rules.class.getDeclaredMethod("reflected", int.class);
        show("own trace", Rules::ownTrace);
        show("invoke", () -> reflected.invoke(null, 2));
        show("constructor", () -> Traced.class.getDeclaredConstructor().newInstance().frames);
        show("newInstance", () -> Traced.class.newInstance().frames.replaceAll(" lambda.*", ""));
        show("element", () -> new StackTraceElement("A", "f", null, 3));
        show("no module", () -> Thread.currentThread().getStackTrace()[1].toString().replaceAll(":.*", ""));
        show("thread", Thread::currentThread);

        show("invalid name", () -> Class.forName("java/lang/String"));
        show("no package", Rules.class::getPackage);
        show("annotation", () -> Base.class.getAnnotation(Note.class));
        show("field value", () -> set("long"));
        show("field conversion", () -> set(1L));
        show("array index", () -> Array.get(args, 1));
        show("no method", () -> Rules.class.getMethod("f", int.class, String.class));
        show("no field", () -> Rules.class.getDeclaredField("f"));
        show("no constructor", Derived.class::newInstance);
        show("argument count", () -> reflected.invoke(null));
        show("argument type", () -> reflected.invoke(null, "2"));
        show("receiver", () -> String.class.getMethod("trim").invoke(1));
        show("null receiver", () -> Base.class.getDeclaredField("count").get(null));
        show("static final", () -> {
            for (int i = 0; i < 100_000; i++) key();
            Field field = Rules.class.getDeclaredField("KEY");
            field.setAccessible(true);
            field.set(null, "new");
            return key();
        });

        ClassLoader boot = Runnable.class.getClassLoader();
        show("boot loader", () -> boot.getClass().getName() + " " + boot.getParent() + " "
                + int.class.getClassLoader());
        show("parent", () -> Rules.class.getClassLoader().getParent() == boot);
        show("load", () -> Class.forName("java.util.BitSet", true, boot));
        Object proxy = Proxy.newProxyInstance(boot, new Class<?>[] {Runnable.class}, (self, method, arguments) -> {
            StackTraceElement[] trace = new Throwable().getStackTrace();
            return trace[1].getClassName() + " " + trace[2].toString().replaceFirst("\\d+", "");
        });
        show("proxy", proxy::toString);
    }
}
