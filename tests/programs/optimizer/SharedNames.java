/** Immutable objects that have several names on some paths, and whose identity is asked for now and then. */
public class SharedNames {
    static class Value {
        static final Value ZERO = new Value(0, null);

        final int number;
        final Value inner;

        Value(int number, Value inner) {
            this.number = number;
            this.inner = inner;
        }

        static Value of(int number) {
            return number == 0 ? ZERO : new Value(number, null);
        }
    }

    static final class Marked extends Value {
        final int mark;

        Marked(int number) {
            super(number, null);
            mark = ~number;
        }
    }

    static Value first, second;

    static int next(int seed) {
        return seed * 1664525 + 1013904223;
    }

    static int extremes(int seed, int count, boolean publishes) {
        Value least = null, greatest = null, last = null;
        for (int i = 0; i < count; i++) {
            seed = next(seed);
            last = Value.of(seed >>> 29);
            if (least == null || last.number < least.number) least = last;
            if (greatest == null || last.number > greatest.number) greatest = last;
        }
        if (publishes) {
            first = least;
            second = greatest;
        }
        return (least == greatest ? 1 : 0) + (last == least ? 2 : 0) + (first == last ? 4 : 0) + 8 * greatest.number;
    }

    static int seedsLoop(int number, int divisor) {
        Value start = new Value(number & 3, null), rest = start;
        while (rest.number > 1) rest = new Value(rest.number - 1, null);
        try {
            return rest.number / divisor;
        } catch (ArithmeticException e) {
            return rest == start ? 100 : 200;
        }
    }

    static int nested(int seed, boolean publishes) {
        Value inner = new Value(seed & 7, null), outer = new Value(1, inner);
        Value other = (seed & 8) == 0 ? outer : new Value(2, (seed & 16) == 0 ? inner : Value.ZERO);
        if (publishes) first = other;
        return (other == outer ? 1 : 0) + (other.inner == inner ? 2 : 0) + (first.inner == inner ? 4 : 0);
    }

    static int otherClasses(int seed) {
        Object any = (seed & 15) == 0 ? "text" : (seed & 15) == 1 ? new Marked(seed) : new Value(seed, null);
        first = Value.ZERO;
        int number = any instanceof Value ? ((Value) any).number : 7;
        return any instanceof Marked ? number + 2 * ((Marked) any).mark : number;
    }

    public static void main(String[] args) {
        int[] digests = new int[4];
        for (int round = 0, seed = 1; round < 4000; round++) {
            seed = next(seed);
            boolean isRare = round % 97 == 0;
            digests[0] = 31 * digests[0] + extremes(seed, 1 + round % 4, isRare) + (first == second ? 1 : 0);
            digests[1] = 31 * digests[1] + seedsLoop(seed >>> 8, round > 3000 && round % 7 == 0 ? 0 : 1);
            digests[2] = 31 * digests[2] + nested(seed >>> 8, isRare);
            digests[3] = 31 * digests[3] + otherClasses(seed >>> 8);
        }
        for (int digest : digests) System.out.println(digest);
    }
}
