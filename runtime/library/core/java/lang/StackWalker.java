package java.lang;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import jdk.internal.core.Backtrace;

/** Walks the frames that a stack trace would show, at any depth. */
public final class StackWalker {
    public enum Option { RETAIN_CLASS_REFERENCE, DROP_METHOD_INFO, SHOW_REFLECT_FRAMES, SHOW_HIDDEN_FRAMES }

    public interface StackFrame {
        String getClassName();

        String getMethodName();

        Class<?> getDeclaringClass();

        default MethodType getMethodType() { throw new UnsupportedOperationException(); }

        default String getDescriptor() { throw new UnsupportedOperationException(); }

        int getByteCodeIndex();

        String getFileName();

        int getLineNumber();

        boolean isNativeMethod();

        StackTraceElement toStackTraceElement();
    }

    private final class Frame implements StackFrame {
        private final Object backtrace;
        private final int index;
        private final StackTraceElement element;

        Frame(Object backtrace, int index) {
            this.backtrace = backtrace;
            this.index = index;
            element = Backtrace.element(backtrace, index);
        }

        @Override
        public String getClassName() { return element.getClassName(); }

        @Override
        public String getMethodName() { return toStackTraceElement().getMethodName(); }

        @Override
        public Class<?> getDeclaringClass() {
            checkRetainsClasses();
            if (element.holder != null) return element.holder;
            // The caller that an embedder pretends is known only by name.
            try {
                return Class.forName(getClassName(), false, ClassLoader.getSystemClassLoader());
            } catch (ClassNotFoundException missing) {
                throw new TypeNotPresentException(getClassName(), missing);
            }
        }

        @Override
        public MethodType getMethodType() {
            checkRetainsClasses();
            return MethodType.fromMethodDescriptorString(getDescriptor(), getDeclaringClass().definer());
        }

        @Override
        public String getDescriptor() {
            checkKeepsMethods();
            return Backtrace.descriptor(backtrace, index);
        }

        @Override
        public int getByteCodeIndex() {
            checkKeepsMethods();
            return Backtrace.offset(backtrace, index);
        }

        @Override
        public String getFileName() { return toStackTraceElement().getFileName(); }

        @Override
        public int getLineNumber() { return toStackTraceElement().getLineNumber(); }

        @Override
        public boolean isNativeMethod() { return toStackTraceElement().isNativeMethod(); }

        @Override
        public StackTraceElement toStackTraceElement() {
            checkKeepsMethods();
            return element;
        }

        boolean isReflection() { return element.holder == Method.class || element.holder == Constructor.class; }

        @Override
        public String toString() { return options.contains(Option.DROP_METHOD_INFO) ? getClassName() : element.toString(); }
    }

    /** The frames from the caller of this class outward. Each is decoded only when it is reached. */
    private final class Walk extends Spliterators.AbstractSpliterator<StackFrame> {
        private final Object backtrace;
        private final boolean showsReflection;
        /** The first frame is that of this class's public method. */
        private int next = 1;
        private boolean isOver;

        Walk(Object backtrace, boolean showsReflection) {
            super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.IMMUTABLE);
            this.backtrace = backtrace;
            this.showsReflection = showsReflection;
        }

        /** Null after the last. */
        Frame nextFrame() {
            if (isOver) throw new IllegalStateException("This stack stream has been closed.");
            while (next < Backtrace.depth(backtrace)) {
                Frame frame = new Frame(backtrace, next++);
                if (showsReflection || !frame.isReflection()) return frame;
            }
            return null;
        }

        @Override
        public boolean tryAdvance(Consumer<? super StackFrame> action) {
            Frame frame = nextFrame();
            if (frame != null) action.accept(frame);
            return frame != null;
        }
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

    public <T> T walk(Function<? super Stream<StackFrame>, ? extends T> function) {
        Walk walk = new Walk(Backtrace.captureAll(), showsReflection());
        try {
            return Objects.requireNonNull(function).apply(StreamSupport.stream(walk, false));
        } finally {
            walk.isOver = true;
        }
    }

    public void forEach(Consumer<? super StackFrame> action) {
        new Walk(Backtrace.captureAll(), showsReflection()).forEachRemaining(Objects.requireNonNull(action));
    }

    public Class<?> getCallerClass() {
        if (!options.contains(Option.RETAIN_CLASS_REFERENCE)) {
            throw new UnsupportedOperationException("This stack walker does not have RETAIN_CLASS_REFERENCE access");
        }
        Walk walk = new Walk(Backtrace.captureAll(), false);
        walk.nextFrame();
        Frame caller = walk.nextFrame();
        if (caller == null) throw new IllegalCallerException("no caller frame");
        return caller.getDeclaringClass();
    }

    private boolean showsReflection() {
        return options.contains(Option.SHOW_REFLECT_FRAMES) || options.contains(Option.SHOW_HIDDEN_FRAMES);
    }

    private void checkRetainsClasses() {
        if (!options.contains(Option.RETAIN_CLASS_REFERENCE)) {
            throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
        }
    }

    private void checkKeepsMethods() {
        if (options.contains(Option.DROP_METHOD_INFO)) throw new UnsupportedOperationException();
    }
}
