import java.util.concurrent.Callable;

/** Prints the result of each case, or what it throws. */
class Cases {
    static void show(String name, Callable<Object> body) {
        try {
            System.out.println(name + ": " + body.call());
        } catch (Throwable thrown) {
            System.out.println(name + ": " + thrown);
        }
    }
}
