import java.util.function.IntUnaryOperator;

/** Asks the VM for things that it might keep outside the heap, for tests/suite/memory.rs. Nothing stays reachable. */
public class Tables {
    static void missClasses(int round) {
        String prefix = "plugins.".repeat(60) + "Round" + round + "Handler";
        for (int i = 0; i < 5000; i++) {
            try {
                throw new AssertionError(Class.forName(prefix + i));
            } catch (ClassNotFoundException expected) {
                // It is as it should be.
            }
        }
    }

    public static class Step implements IntUnaryOperator {
        static final int[] BALLAST = new int[100];

        @Override public int applyAsInt(int x) { return x * 31 + BALLAST.length + "text".length(); }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    /** Each loader has a class that gets hot. */
    static int abandonLoaders(int count) throws Exception {
        byte[] bytes = Tables.class.getResourceAsStream("Tables$Step.class").readAllBytes();
        int hash = 0;
        for (int left = count; left > 0; left--) {
            IntUnaryOperator step = (IntUnaryOperator) new Loader().define(bytes).getConstructor().newInstance();
            for (int i = 0; i < 2100; i++) hash = step.applyAsInt(hash);
        }
        return hash;
    }

    static void internLongStrings(int round) {
        String filler = "x".repeat(300_000);
        for (int i = 0; i < 10; i++) {
            String name = round + " " + i;
            if (name.concat(filler).intern() != name.concat(filler).intern()) throw new AssertionError(name);
        }
    }
}
