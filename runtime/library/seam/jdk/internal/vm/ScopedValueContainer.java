package jdk.internal.vm;

/** Runs an action with scoped values bound. There are no structured task scopes whose nesting it would check. */
public final class ScopedValueContainer {
    private ScopedValueContainer() {}

    public static void run(Runnable action) { action.run(); }

    public static <V, X extends Throwable> V call(ScopedValue.CallableOp<V, X> action) throws X { return action.call(); }
}
