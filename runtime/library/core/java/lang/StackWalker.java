package java.lang;

import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Walks the frames that a stack trace would show. */
public final class StackWalker {
    public enum Option { RETAIN_CLASS_REFERENCE, DROP_METHOD_INFO, SHOW_REFLECT_FRAMES, SHOW_HIDDEN_FRAMES }

    public interface StackFrame {
        StackTraceElement toStackTraceElement();

        Class<?> getDeclaringClass();

        default String getClassName() { return toStackTraceElement().getClassName(); }

        default String getMethodName() { return toStackTraceElement().getMethodName(); }

        default String getFileName() { return toStackTraceElement().getFileName(); }

        default int getLineNumber() { return toStackTraceElement().getLineNumber(); }

        default boolean isNativeMethod() { return toStackTraceElement().isNativeMethod(); }
    }

    private final class Frame implements StackFrame {
        private final StackTraceElement element;

        Frame(StackTraceElement element) { this.element = element; }

        @Override
        public StackTraceElement toStackTraceElement() { return element; }

        @Override
        public Class<?> getDeclaringClass() {
            checkRetainsClasses();
            try {
                return Class.forName(getClassName(), false, ClassLoader.getSystemClassLoader());
            } catch (ClassNotFoundException missing) {
                throw new TypeNotPresentException(getClassName(), missing);
            }
        }

        @Override
        public String toString() { return element.toString(); }
    }

    private final Set<Option> options;

    private StackWalker(Set<Option> options) { this.options = Set.copyOf(options); }

    public static StackWalker getInstance() { return getInstance(Set.of()); }

    public static StackWalker getInstance(Option option) { return getInstance(Set.of(option)); }

    public static StackWalker getInstance(Set<Option> options) { return new StackWalker(options); }

    public static StackWalker getInstance(Set<Option> options, int estimatedDepth) {
        if (estimatedDepth <= 0) throw new IllegalArgumentException("estimateDepth must be > 0");
        return getInstance(options);
    }

    public <T> T walk(Function<? super Stream<StackFrame>, ? extends T> function) { return function.apply(frames()); }

    public void forEach(Consumer<? super StackFrame> action) { frames().forEach(Objects.requireNonNull(action)); }

    public Class<?> getCallerClass() {
        checkRetainsClasses();
        StackFrame caller = frames().skip(1).findFirst().orElseThrow(() -> new IllegalCallerException("no caller"));
        return caller.getDeclaringClass();
    }

    /** The frames from the caller of a public method of this class outward. */
    private Stream<StackFrame> frames() {
        StackTraceElement[] trace = new Throwable().frames();
        boolean showsReflection = options.contains(Option.SHOW_REFLECT_FRAMES)
                || options.contains(Option.SHOW_HIDDEN_FRAMES);
        return Arrays.stream(trace, 2, trace.length)
                .filter(frame -> showsReflection || !frame.getClassName().startsWith("java.lang.reflect."))
                .map(Frame::new);
    }

    private void checkRetainsClasses() {
        if (!options.contains(Option.RETAIN_CLASS_REFERENCE)) {
            throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
        }
    }
}
