import java.lang.StackWalker.Option;

// StackWalker's view of the frames.
public class Walking {
    static class Callee {
        static void report() {
            StackWalker.getInstance().forEach(System.out::println);
            System.out.println(StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass());
            System.out.println(StackWalker.getInstance().<Object>walk(frames -> frames.map(f -> f.getMethodName()).toList()));
            try {
                StackWalker.getInstance().getCallerClass();
            } catch (UnsupportedOperationException e) {
                System.out.println("classes were not retained");
            }
        }
    }

    public static void main(String[] args) {
        Runnable indirect = Callee::report;
        indirect.run();
    }
}
