import java.lang.reflect.*;
import java.util.Arrays;

/** Reading fields, calling methods and constructors, and arrays. */
public class Members {
    interface Named {
        String PREFIX = "named";

        default Object name() { return PREFIX; }

        static void helper() {}
    }

    public static class Base implements Named {
        public byte tiny = -3;
        char letter = '\uffff';
        volatile float part = -1.5f;
        final long fixed = Long.parseLong("7");
        static Object shared;
        static final Object CONSTANT = new Object();

        public double sum(byte b, char c, long j, float f, double d) { return b + c + j + f + d; }

        private static boolean fail(String why) { throw new IllegalStateException(why); }
    }

    public static class Derived extends Base {
        private Derived(short start) { tiny = (byte) start; }

        @Override
        public String name() { return "derived"; }
    }

    static class Broken {
        static int value = 1 / Integer.parseInt("0");
    }

    interface Step {
        Object run() throws Exception;
    }

    static void attempt(Step step) {
        try {
            System.out.println(step.run());
        } catch (Throwable e) {
            System.out.println(e.getClass().getName() + (e.getCause() == null ? "" : " of " + e.getCause()));
        }
    }

    static Object store(String name, Object target, Object value, boolean open) throws Exception {
        Field field = Base.class.getDeclaredField(name);
        field.setAccessible(open);
        field.set(target, value);
        return field.get(target);
    }

    public static void main(String[] args) throws Exception {
        Derived object = Derived.class.getDeclaredConstructor(short.class).newInstance((byte) -9);
        System.out.println(Arrays.toString(Derived.class.getFields()));
        System.out.println(Arrays.stream(Derived.class.getMethods()).filter(m -> m.getDeclaringClass() != Object.class)
                .map(Method::toString).sorted().toList());
        attempt(() -> Derived.class.getField("tiny").getDouble(object));
        attempt(() -> Base.class.getDeclaredField("letter").getInt(object));
        attempt(() -> Base.class.getDeclaredField("letter").getShort(object));
        attempt(() -> Base.class.getDeclaredField("part").get(object));
        attempt(() -> Base.class.getDeclaredField("part").get("wrong"));
        attempt(() -> Base.class.getDeclaredField("part").get(null));
        attempt(() -> store("part", object, 3L, false));
        attempt(() -> store("part", object, 3.0, false));
        attempt(() -> store("part", object, null, false));
        attempt(() -> store("fixed", object, 'a', false));
        attempt(() -> store("fixed", object, 'a', true));
        attempt(() -> store("CONSTANT", null, "other", true));
        store("shared", null, new StringBuilder("young"), false);
        System.gc();
        System.out.println(Base.shared);
        attempt(() -> Broken.class.getDeclaredField("value").get(null));

        Method sum = Base.class.getMethod("sum", byte.class, char.class, long.class, float.class, double.class);
        attempt(() -> sum.invoke(object, (byte) -1, 'a', 2, 'b', 0.5f));
        attempt(() -> sum.invoke(object, 1, 'a', 2, 3, 4));
        attempt(() -> sum.invoke(object));
        attempt(() -> sum.invoke("wrong", (byte) 1, 'a', 2, 3, 4));
        attempt(() -> Named.class.getMethod("name").invoke(object));
        attempt(() -> Derived.class.getMethod("name").getReturnType());
        attempt(() -> Derived.class.getMethod("helper"));
        attempt(() -> Base.class.getDeclaredMethod("fail", String.class).invoke(null, "asked"));
        attempt(() -> Outsider.class.getDeclaredMethod("secret").invoke(null));
        attempt(() -> String.class.getConstructor(char[].class).newInstance(new char[] {'o', 'k'}));
        attempt(() -> Number.class.getConstructor().newInstance());
        attempt(() -> Math.class.getMethod("abs", float.class).invoke(null, -2));
        attempt(() -> Object.class.getDeclaredMethod("clone").invoke(new int[0]));

        Object grid = Array.newInstance(short.class, 2, 3);
        Array.setByte(Array.get(grid, 1), 2, (byte) -4);
        System.out.println(Arrays.deepToString((Object[]) grid) + Array.getLength(grid) + Array.getFloat(Array.get(grid, 1), 2));
        attempt(() -> Array.getByte(new short[1], 0));
        attempt(() -> Array.get(grid, 2));
        attempt(() -> Array.getLength("text"));
        attempt(() -> Array.newInstance(void.class, 1));
        attempt(() -> Array.newInstance(String.class, 0, -1));
    }
}

class Outsider {
    private static void secret() {}
}
