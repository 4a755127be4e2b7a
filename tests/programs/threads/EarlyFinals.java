import java.util.function.IntConsumer;

/**
 * Each constructor shows its object to another thread before it writes a final field. That thread reads the field, lets
 * the constructor finish, and reads it again. Volatile fields order all of it, so the second read must see the write.
 */
public class EarlyFinals {
    static volatile Object shared;
    static volatile boolean mayGoOn, isDone;

    static void show(Object object) {
        shared = object;
        while (!mayGoOn) Thread.yield();
    }

    static class Direct {
        final int value;

        Direct(int value) {
            shared = this;
            while (!mayGoOn) Thread.yield();
            this.value = value;
        }
    }

    static class Hooked {
        final int value;

        Hooked(int value) {
            hook();
            this.value = value;
        }

        void hook() {}
    }

    static class Showing {
        Showing() { show(this); }
    }

    static class Inherited extends Showing {
        final int value;

        Inherited(int value) { this.value = value; }
    }

    static class Helped {
        final int value;

        Helped(int value) { this.value = viaHelper(value); }

        private int viaHelper(int value) {
            show(value > 0 ? this : null);
            return value;
        }
    }

    static class Captured {
        final int value;

        Captured(int value) {
            Runnable lambda = () -> show(this);
            lambda.run();
            this.value = value;
        }
    }

    static class Thrown extends RuntimeException {
        final int value;

        Thrown(int value) {
            super(null, null, false, false);
            try {
                throw this;
            } catch (Thrown self) {
                show(self);
            }
            this.value = value;
        }
    }

    /** Gives zero, once the constructor has returned. */
    static int finish() {
        mayGoOn = true;
        while (!isDone) Thread.yield();
        return 0;
    }

    static int direct(Direct it) { return -it.value + finish() + it.value; }

    static int hooked(Hooked it) { return -it.value + finish() + it.value; }

    static int inherited(Inherited it) { return -it.value + finish() + it.value; }

    static int helped(Helped it) { return -it.value + finish() + it.value; }

    static int captured(Captured it) { return -it.value + finish() + it.value; }

    static int thrown(Thrown it) { return -it.value + finish() + it.value; }

    static Object halfMade(IntConsumer constructor) {
        shared = null;
        mayGoOn = isDone = false;
        new Thread(() -> {
            constructor.accept(7);
            isDone = true;
        }).start();
        while (shared == null) Thread.yield();
        return shared;
    }

    /** The initializer makes its subclass usable, and another thread runs a constructor that must wait for it. */
    static class Initializing {
        static final int VALUE;
        static final Thread READER = new Thread(new Reader());
        final int seen = VALUE;

        static {
            new Usable();
            READER.start();
            try {
                READER.join(200);
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
            VALUE = 7;
        }
    }

    static class Usable extends Initializing {}

    static class Reader implements Runnable {
        public void run() { System.out.println("initializing " + new Usable().seen); }
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println("direct " + direct((Direct) halfMade(Direct::new)));
        System.out.println("inherited " + inherited((Inherited) halfMade(Inherited::new)));
        System.out.println("helped " + helped((Helped) halfMade(Helped::new)));
        System.out.println("captured " + captured((Captured) halfMade(Captured::new)));
        System.out.println("thrown " + thrown((Thrown) halfMade(Thrown::new)));
        // The reader is compiled before the subclass that shows its objects is loaded.
        for (int i = 0; i < 5000; i++) hooked(new Hooked(i));
        System.out.println("hooked " + hooked((Hooked) halfMade(value -> new Hooked(value) {
            void hook() { show(this); }
        })));
        Initializing.READER.join();
    }
}
