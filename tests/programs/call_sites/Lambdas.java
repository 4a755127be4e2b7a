import java.io.Serializable;
import java.util.function.*;

/** Lambdas, method references with their adaptations, concatenation and the methods of records. */
public class Lambdas {
    interface Text { String get(); }

    interface Anything { Object get(); }

    interface Both extends Text, Anything {}

    interface Marker {}

    interface Widening { double apply(byte b, Character c, int i); }

    record Mixed(boolean z, byte b, char c, long j, float f, double d, String s) {}

    record Empty() {}

    private final int base = Integer.parseInt("40");

    private IntSupplier adder(long amount, double part) { return () -> (int) (base + amount + part); }

    static long total(long a, int b, Integer c) { return a + b + c; }

    static Runnable stateless() { return () -> {}; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        System.out.println(new Lambdas().adder(1, 1.5).getAsInt() + " " + (stateless() == stateless()));
        Widening widening = Lambdas::total;
        Function<Integer, Object> unboxing = Long::toHexString;
        ToLongFunction<String> widened = String::length;
        IntFunction<int[]> arrays = int[]::new;
        Supplier<StringBuilder> constructor = StringBuilder::new;
        Consumer<String> dropped = constructor.get()::append;
        dropped.accept("unused");
        System.out.println(widening.apply((byte) -1, 'a', 3) + " " + unboxing.apply(-1) + " " + widened.applyAsLong("four") + " " + arrays.apply(3).length);
        Anything bridged = (Both) () -> "bridged";
        Object marked = (Runnable & Marker & Serializable) () -> {};
        System.out.println(bridged.get() + " " + (marked instanceof Marker) + " " + (marked instanceof Serializable));
        try {
            ((Function) unboxing).apply("text");
        } catch (ClassCastException e) {
            System.out.println("checked");
        }

        Object nothing = new Object() {
            @Override
            public String toString() { return null; }
        };
        byte b = -1;
        float f = 0.1f;
        String absent = null;
        System.out.println("\u0001" + b + 'c' + f + "\u0002" + (long) b + nothing + absent + (b < 0) + (char) (b + 66));

        Mixed mixed = new Mixed(true, b, 'x', 1L << 40, Float.NaN, 0.0, null);
        System.out.println(mixed + " " + mixed.hashCode() + " " + new Empty() + new Empty().hashCode());
        System.out.println(mixed.equals(new Mixed(true, b, 'x', 1L << 40, Float.NaN, 0.0, null)) + " "
                + mixed.equals(new Mixed(true, b, 'x', 1L << 40, Float.NaN, -0.0, null)) + " " + mixed.equals(null));
    }
}
