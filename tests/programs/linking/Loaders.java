import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.IntUnaryOperator;

/** Loaders that define classes: identity, delegation, constraints, hidden classes and unloading. */
public class Loaders {
    public static class Token {}

    public static class Shared {
        public static Token make() { return new Token(); }
    }

    public static class Plugin implements IntUnaryOperator {
        static int calls;

        @Override public int applyAsInt(int x) { return Helper.twice(x) + calls++; }
    }

    public static class Helper {
        static int twice(int x) { return ((IntUnaryOperator) y -> 2 * y).applyAsInt(x); }
    }

    public static class Confused implements Callable<Object> {
        @Override public Object call() { return new Token().equals(Shared.make()); }
    }

    static byte[] bytesOf(String name) throws IOException {
        try (InputStream in = Loaders.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        }
    }

    /** Defines the named classes itself, and leaves the others to its parent. */
    static class Own extends ClassLoader {
        final List<String> names;

        Own(String... names) { this.names = List.of(names); }

        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!names.contains(name.substring(name.indexOf('$') + 1))) return super.loadClass(name, resolve);
            try {
                return findLoadedClass(name) != null ? findLoadedClass(name) : define(name, bytesOf(name));
            } catch (IOException failure) {
                throw new ClassNotFoundException(name, failure);
            }
        }

        Object make(String name)
                throws Exception { return loadClass("Loaders$" + name).getConstructor().newInstance(); }
    }

    static void show(String what, Callable<?> step) {
        try {
            System.out.println(what + ": " + step.call());
        } catch (Throwable thrown) {
            System.out.println(what + ": " + thrown.getClass().getName());
        }
    }

    static java.lang.ref.WeakReference<ClassLoader> useAndDrop() throws Exception {
        Own loader = new Own("Plugin", "Helper");
        IntUnaryOperator plugin = (IntUnaryOperator) loader.make("Plugin");
        long sum = 0;
        for (int i = 0; i < 3000; i++) sum += plugin.applyAsInt(i);
        System.out.println(sum + " " + (plugin.getClass().getClassLoader() == loader) + " "
                + (plugin instanceof Plugin));
        return new java.lang.ref.WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        java.lang.ref.WeakReference<ClassLoader> first = useAndDrop();
        useAndDrop();
        // A compilation that is under way keeps the loader.
        for (int i = 0; i < 1000 && first.get() != null; i++) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println("unloaded: " + (first.get() == null));

        byte[] token = bytesOf("Loaders$Token");
        show("other package", () -> ((IntUnaryOperator) new Own("Plugin").make("Plugin")).applyAsInt(1));
        Shared.make();
        show("constraint", () -> ((Callable<?>) new Own("Confused", "Token").make("Confused")).call());
        show("wrong name", () -> new Own().define("Other", token));
        show("damaged", () -> new Own().define(null, Arrays.copyOf(token, 40)));
        Own twice = new Own();
        Class<?> defined = twice.define(null, token);
        show("twice", () -> twice.define(null, token));
        show("by name", () -> Class.forName("[LLoaders$Token;", false, twice).getComponentType() == defined);
        show("package", () -> defined.getPackage() == twice.getDefinedPackage("")
                && defined.getModule() == twice.getUnnamedModule());
        show("domain", () -> defined.getProtectionDomain().getCodeSource().getLocation());
        show("cast", () -> Token.class.cast(defined.getConstructor().newInstance()));
        show("proxy", () -> Proxy.newProxyInstance(twice, new Class<?>[] {Runnable.class}, (p, m, a) ->
                null).getClass().getClassLoader() == twice);

        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytesOf("Loaders$Plugin"), true).lookupClass();
        IntUnaryOperator instance = (IntUnaryOperator) hidden.getConstructor().newInstance();
        show("hidden", () -> hidden.isHidden() + " " + hidden.getName().startsWith("Loaders$Plugin/0x") + " "
                + instance.applyAsInt(1) + " " + instance.applyAsInt(1) + " " + Plugin.calls);
        show("hidden by name", () -> Class.forName(hidden.getName()));
    }
}
