// Causes, suppression and the printed form of stack traces.
public class Throwables {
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

    static class Quiet extends Exception {
        Quiet() {
            super("quiet", null, false, false);
        }
    }

    static Exception nested(int depth) {
        return depth == 0 ? new IllegalStateException("inner") : new RuntimeException(nested(depth - 1));
    }

    public static void main(String[] args) {
        Exception outer = nested(2);
        Exception suppressed = new Exception("suppressed", nested(0));
        outer.addSuppressed(suppressed);
        suppressed.addSuppressed(outer);
        outer.printStackTrace(System.out);

        Quiet quiet = new Quiet();
        quiet.addSuppressed(outer);
        quiet.setStackTrace(outer.getStackTrace());
        quiet.printStackTrace(System.out);

        Error forged = new AssertionError(quiet);
        forged.setStackTrace(new StackTraceElement[] {
            new StackTraceElement("a.B", "f", null, 3),
            new StackTraceElement("a.B", "g", "B.java", -2),
            new StackTraceElement("loader", "module", "1", "a.B", "h", "B.java", -1),
        });
        forged.printStackTrace(System.out);

        show(() -> outer.initCause(null), () -> new Error().initCause(quiet).getCause(), () -> new Error((Throwable) null),
                () -> new ClassNotFoundException("x").initCause(quiet), () -> new ArrayIndexOutOfBoundsException(3),
                () -> new ExceptionInInitializerError(quiet).getException(), () -> forged.getStackTrace()[2].hashCode());
    }
}
