import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** An exact variable handle takes only calls that spell its very types. */
public class ExactHandles {
    String name = "a";
    int count;

    interface Attempt { Object run(); }

    static void show(Attempt attempt) {
        try {
            System.out.println(attempt.run());
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        VarHandle lenient = MethodHandles.lookup().findVarHandle(ExactHandles.class, "name", String.class);
        VarHandle name = lenient.withInvokeExactBehavior();
        VarHandle count = MethodHandles.lookup().findVarHandle(ExactHandles.class, "count", int.class).withInvokeExactBehavior();
        ExactHandles holder = new ExactHandles();
        show(() -> (String) name.get(holder));
        show(() -> (Object) name.get(holder));
        show(() -> (String) name.get((Object) holder));
        show(() -> name.compareAndSet(holder, "a", "b"));
        show(() -> name.compareAndSet(holder, (Object) "b", "c"));
        show(() -> (Object) name.withInvokeBehavior().get(holder));
        show(() -> (int) count.getAndAdd(holder, 2) + holder.count);
        show(() -> (long) count.get(holder));
        show(() -> {
            count.getAndAdd(holder, 2);
            return "the result was dropped";
        });
        show(() -> lenient.compareAndSet(holder, (Object) 1, "d"));
    }
}
