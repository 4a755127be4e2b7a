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

    static void internLongStrings(int round) {
        String filler = "x".repeat(300_000);
        for (int i = 0; i < 10; i++) {
            String name = round + " " + i;
            if (name.concat(filler).intern() != name.concat(filler).intern()) throw new AssertionError(name);
        }
    }
}
