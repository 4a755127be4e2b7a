import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

// StackWalker's view of the frames, and that of a stack trace.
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

    public static class Reflected {
        public Reflected() { show(); }

        public static void show() {
            System.out.println(names(StackWalker.getInstance()));
            System.out.println(StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass().getSimpleName());
            System.out.println(names(StackWalker.getInstance(Option.SHOW_REFLECT_FRAMES)).contains("invoke"));
        }

        public static void fail() { throw new IllegalStateException(); }
    }

    static List<String> names(StackWalker walker) {
        return walker.walk(frames -> frames.skip(1).map(StackFrame::getMethodName).toList());
    }

    /** HotSpot's accessors differ from one release to the next. */
    static void printTrace(Throwable thrown) {
        System.out.println(Arrays.stream(thrown.getStackTrace())
                .filter(frame -> !frame.getClassName().startsWith("jdk.internal.reflect."))
                .map(frame -> frame.getClassLoaderName() + " " + frame.getModuleName() + " " + frame.getMethodName())
                .toList());
    }

    static class Initialized {
        static {
            System.out.println(new Throwable().getStackTrace()[1].getMethodName().startsWith("forName"));
        }
    }

    interface Task { void perform(); }

    static long depthAt(int more) { return more > 0 ? depthAt(more - 1) : StackWalker.getInstance().walk(Stream::count); }

    static String describeSelf(int[] unused) {
        StackFrame own = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).walk(Stream::findFirst).get();
        return own.getDescriptor() + " at " + own.getByteCodeIndex();
    }

    public static void main(String[] args) throws Exception {
        Runnable indirect = Callee::report;
        indirect.run();

        Reflected.class.getMethod("show").invoke(null);
        Reflected.class.getConstructor().newInstance();
        try {
            Reflected.class.getMethod("fail").invoke(null);
        } catch (InvocationTargetException e) {
            printTrace(e.getCause());
        }
        Task task = (Task) Proxy.newProxyInstance(Task.class.getClassLoader(), new Class<?>[] {Task.class}, (self, method, values) -> {
            Reflected.show();
            System.out.println(new Throwable().getStackTrace()[1].getClassName().equals(self.getClass().getName()));
            return null;
        });
        task.perform();

        Class.forName("Walking$Initialized");
        System.out.println(depthAt(1100));
        System.out.println(describeSelf(null));
        try {
            StackWalker.getInstance().walk(frames -> frames).count();
        } catch (IllegalStateException e) {
            System.out.println("the walk is over");
        }
    }
}
