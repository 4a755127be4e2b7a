/** Allocates without end, and keeps changing its behaviour, so that compiled code deoptimizes and is replaced. */
public class Churn {
    interface Shape {
        long area(int scale);
    }

    record Square(int side) implements Shape {
        public long area(int scale) {
            return (long) side * side / scale;
        }
    }

    record Strip(int[] cells) implements Shape {
        public long area(int scale) {
            return cells[scale];
        }
    }

    record Label(String text) implements Shape {
        public synchronized long area(int scale) {
            return text.intern().hashCode() + System.identityHashCode(this) % 1;
        }
    }

    static final Shape[] SURVIVORS = new Shape[20_000];

    static void abandonDeflaters(int count) {
        for (int i = 0; i < count; i++) new java.util.zip.Deflater().deflate(new byte[16]);
    }

    static Shape make(int kind, int value) {
        return switch (kind) {
            case 0 -> new Square(value);
            case 1 -> new Strip(new int[value & 31]);
            case 2 -> new Label("label " + value);
            case 3 -> scale -> value + scale;
            default -> null;
        };
    }

    static long round(int number) {
        long total = 0;
        for (int i = 0; i < SURVIVORS.length; i++) {
            boolean isRare = i % 1000 == 0;
            SURVIVORS[i] = make(isRare ? number % 5 : number / 7 % 4, number * SURVIVORS.length + i);
            try {
                total += SURVIVORS[i].area(isRare ? number % 3 : 1);
            } catch (RuntimeException expected) {
                total++;
            }
        }
        return total;
    }
}
