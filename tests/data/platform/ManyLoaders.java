import java.util.function.IntUnaryOperator;

/** Makes as many loaders as it is told to, each with a class that gets hot. */
public class ManyLoaders extends ClassLoader {
    public static class Step implements IntUnaryOperator {
        static final int[] BALLAST = new int[100];

        @Override public int applyAsInt(int x) { return x * 31 + BALLAST.length + "text".length(); }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = ManyLoaders.class.getResourceAsStream("ManyLoaders$Step.class").readAllBytes();
        int hash = 0;
        for (int left = Integer.parseInt(args[0]); left > 0; left--) {
            Class<?> defined = new ManyLoaders().defineClass(null, bytes, 0, bytes.length);
            IntUnaryOperator step = (IntUnaryOperator) defined.getConstructor().newInstance();
            for (int i = 0; i < 2100; i++) hash = step.applyAsInt(hash);
        }
        System.out.println(hash);
    }
}
