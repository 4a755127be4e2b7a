import java.util.concurrent.atomic.AtomicIntegerArray;

/** With this many virtual objects, an exit resumes before the volatile read, which the interpreter may do again. */
public class Rereads {
    static final class Box { int value; }

    static int sum(AtomicIntegerArray shared, int[] plain) {
        Box a = new Box(), b = new Box(), c = new Box(), d = new Box();
        Box e = new Box(), f = new Box(), g = new Box(), h = new Box();
        for (int i = 0; i < 3; i++) {
            a.value += shared.get(i);
            b.value += plain[i];
            c.value += shared.get(i);
            d.value += plain[i + 1];
        }
        return a.value + b.value + c.value + d.value + e.value + f.value + g.value + h.value;
    }

    public static void main(String[] args) {
        AtomicIntegerArray shared = new AtomicIntegerArray(4);
        int[] plain = {1, 2, 3, 4};
        int total = 0;
        for (int round = 0; round < 20_000; round++) total += sum(shared, plain);
        System.out.println(total);
    }
}
