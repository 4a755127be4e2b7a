// Enums, properties, redirected output and shutdown hooks.
public class Lifecycle {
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

    enum Suit {
        CLUBS,
        HEARTS {
            @Override
            public String toString() {
                return "red";
            }
        }
    }

    public static void main(String[] args) {
        show(() -> Suit.valueOf("HEARTS"), () -> Suit.valueOf("red"), () -> Suit.valueOf(null),
                () -> Suit.HEARTS.getDeclaringClass(), () -> Suit.CLUBS.compareTo(Suit.HEARTS),
                () -> Suit.CLUBS.hashCode() == System.identityHashCode(Suit.CLUBS));
        show(() -> System.getProperty("own", "unset"), () -> System.setProperty("own", "0x10"), () -> Long.getLong("own"),
                () -> System.clearProperty("own"), () -> System.getProperty("own"), () -> System.getProperty(""));

        var original = System.out;
        System.setOut(System.err);
        original.println(System.out == System.err);
        System.setOut(original);

        Runtime runtime = Runtime.getRuntime();
        Thread removed = new Thread(() -> System.out.println("removed hook"));
        runtime.addShutdownHook(removed);
        runtime.addShutdownHook(new Thread(() -> show(() -> runtime.removeShutdownHook(removed))));
        show(() -> runtime.removeShutdownHook(removed), () -> runtime.removeShutdownHook(removed));
        try {
            System.exit(0);
        } finally {
            System.out.println("after exit");
        }
    }
}
