// System.arraycopy and clone, with their faults, and identity hashes.
public class Copies {
    interface Case {
        Object run() throws Exception;
    }

    static void show(Case... cases) {
        for (Case each : cases) {
            try {
                System.out.print(each.run() + " | ");
            } catch (Exception e) {
                System.out.print(e + " | ");
            }
        }
        System.out.println("end");
    }

    static final class Plain {
        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static final class Cell implements Cloneable {
        long value = 7;

        Cell copy() throws CloneNotSupportedException {
            return (Cell) clone();
        }
    }

    static Case copy(Object source, int from, Object destination, int to, int count) {
        return () -> {
            System.arraycopy(source, from, destination, to, count);
            return "copied";
        };
    }

    public static void main(String[] args) {
        int[] ints = {1, 2, 3, 4};
        Object[] mixed = {"a", null, 3, "d"};
        String[] strings = {"w", "x", "y", "z"};
        show(copy(null, 0, ints, 0, 0), copy("a", 0, ints, 0, 0), copy(ints, 0, 1, 0, 0), copy(ints, 0, new long[4], 0, 0),
                copy(ints, 0, mixed, 0, 0), copy(mixed, 0, new boolean[1], 0, 0));
        show(copy(ints, -1, ints, 0, 1), copy(ints, 0, ints, -1, 1), copy(ints, 0, ints, 0, -1), copy(ints, 4, ints, 4, 0),
                copy(ints, 2, ints, 0, Integer.MAX_VALUE), copy(mixed, 0, mixed, 3, 2));
        show(copy(ints, 0, ints, 1, 3), () -> "" + ints[0] + ints[1] + ints[2] + ints[3], copy(mixed, 0, strings, 0, 4),
                () -> String.join(",", strings), copy(strings, 0, new Integer[4], 0, 1), copy(strings, 1, new Integer[4], 0, 1));
        show(() -> new Plain().copy(), () -> new Cell().copy().value, () -> strings.clone()[0], () -> ints.clone() == ints);
        show(() -> strings.clone().getClass(), () -> ints.clone()[3], () -> new byte[] {1, 2}.clone()[1],
                () -> new char[] {'c'}.clone()[0], () -> new long[] {-1}.clone()[0], () -> new double[] {0.5}.clone()[0],
                () -> new short[] {4}.clone()[0], () -> new int[2][1].clone()[1].length);

        // A hash survives locking, and a copy does not share it.
        int hash = ints.hashCode();
        synchronized (ints) {
            show(() -> ints.hashCode() == hash);
        }
        show(() -> System.identityHashCode(ints) == hash, () -> ints.clone().hashCode() == hash);
    }
}
