/** A class that overrides a hot method arrives while frames that have inlined it are on the stack. */
public class LateClasses {
    static class Meter { int read() { return 1; } }
    static class Doubled extends Meter { int read() { return 2; } }

    static class Clock { int read() { return 1; } }
    static class Stopped extends Clock { int read() { return 0; } }

    static Meter meter = new Meter();
    static volatile Clock clock = new Clock();

    static Object make(String name) {
        try {
            return Class.forName("LateClasses$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long measure(int depth, int steps, int swapAt) {
        if (depth > 0) return measure(depth - 1, steps, swapAt) + meter.read();
        long total = 0;
        for (int i = 0; i < steps; i++) {
            if (i == swapAt) meter = (Meter) make("Doubled");
            total += meter.read();
        }
        return total;
    }

    public static void main(String[] args) throws InterruptedException {
        long total = 0;
        for (int i = 0; i < 3000; i++) total += measure(3, 20, -1);
        System.out.println(total + " " + measure(10, 200_000, 150_000));

        Thread waiter = new Thread(() -> {
            while (clock.read() != 0) {}
        });
        waiter.start();
        waiter.join(200);
        clock = (Clock) make("Stopped");
        waiter.join();
        System.out.println("stopped");
    }
}
