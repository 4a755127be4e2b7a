import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.Supplier;

/** Serialization, whose bytes are the JVM's, and annotations on types. */
public class Serial {
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
    @interface Mark { int value(); }

    static class Plain { int made = 7; }
    record Point(int x, List<String> tags) implements Serializable {}

    static class Node<@Mark(1) T extends @Mark(2) Number> extends @Mark(3) Plain implements Serializable {
        final Map<@Mark(4) String, @Mark(5) int @Mark(6) []> table = new TreeMap<>();
        transient int lost = 1;
        Node<T> self = this;

        @Mark(7) String take(@Mark(8) Node<T> this, @Mark(9) T value) throws @Mark(10) IOException { return null; }
    }

    static byte[] bytes(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings("unchecked")
    static <T> T again(T value)
            throws Exception { return (T) new ObjectInputStream(new ByteArrayInputStream(bytes(value))).readObject(); }

    public static void main(String[] args) throws Exception {
        Exception failure = new IllegalStateException("outer", new InvocationTargetException(new Error("inner")));
        failure.addSuppressed(new IOException("beside"));
        for (Throwable one
                : List.of(failure, failure.getCause(), failure.getCause().getCause(), failure.getSuppressed()[0])) {
            one.setStackTrace(new StackTraceElement[] {new StackTraceElement("a.B", "f", "B.java", 3)});
        }
        Object[] values = {
            1, 2L, 'c', 1.5, true, "text", new StringBuilder("built"), new StringBuffer("buffer"), Thread.State.NEW,
                    int[].class,
            new Point(1, List.of("x")), new HashMap<>(Map.of("k", 1)), new java.math.BigDecimal("1.25"),
                    java.time.LocalDate.of(2020, 1, 2), failure,
        };
        for (Object value : values) System.out.println(again(value) + " " + Arrays.hashCode(bytes(value)));
        again(failure).printStackTrace(System.out);
        Node<Integer> node = new Node<>();
        node.made = 0;
        System.out.println(Arrays.hashCode(bytes(node)) + " " + again(node).made + " " + again(node).lost + " "
                + (again(node).self.table != null));
        int captured = args.length + 4;
        System.out.println(again((Supplier<Integer> & Serializable) () -> captured).get());

        Method take = Node.class.getDeclaredMethod("take", Number.class);
        TypeVariable<?> variable = Node.class.getTypeParameters()[0];
        System.out.println(List.of(variable.getAnnotations()[0], variable.getAnnotatedBounds()[0],
                Node.class.getAnnotatedSuperclass(),
                Node.class.getDeclaredField("table").getAnnotatedType(), take.getAnnotatedReturnType(),
                        take.getAnnotatedReceiverType(),
                take.getParameters()[0].getAnnotatedType(), take.getAnnotatedExceptionTypes()[0],
                        again(variable.getAnnotations()[0])));
    }
}
