import java.util.TreeSet;

/** What JDK 25 has of scoped values and access flags. */
public class ScopesAndFlags {
    static final ScopedValue<String> USER = ScopedValue.newInstance();

    private enum Nested {}

    public static void main(String[] args) throws Exception {
        ScopedValue.where(USER, "outer").run(() -> {
            try {
                ScopedValue.where(USER, "inner").run(() -> { throw new IllegalStateException(USER.get()); });
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage() + " " + USER.get());
            }
        });
        System.out.println(ScopedValue.where(USER, "called").call(() -> {
            Thread other = Thread.ofPlatform().start(() -> System.out.println(USER.isBound()));
            other.join();
            return USER.get();
        }) + " " + USER.orElse("unbound"));

        for (Class<?> type : new Class<?>[] {ScopesAndFlags.class, Nested.class, Runnable.class, int.class, Nested[].class}) {
            System.out.println(new TreeSet<>(type.accessFlags()));
        }
        System.out.println(Nested.class.getMethod("valueOf", String.class).getParameters()[0].accessFlags());
        System.out.println(new StringBuilder().repeat(-1, 0).repeat(java.nio.CharBuffer.wrap("ab"), 2));
    }
}
