package java.lang.invoke;

import java.util.Objects;

/** Holds the method handle that a call site calls. */
public abstract class CallSite {
    private final MethodType type;
    volatile MethodHandle target;

    CallSite(MethodType type) {
        this(MethodHandle.of(Objects.requireNonNull(type), arguments -> {
            throw new IllegalStateException("uninitialized call site");
        }));
    }

    CallSite(MethodHandle target) {
        type = target.type;
        this.target = target;
    }

    public MethodType type() { return type; }
    public abstract MethodHandle getTarget();
    public abstract void setTarget(MethodHandle target);
    public abstract MethodHandle dynamicInvoker();

    final void replaceTarget(MethodHandle fresh) {
        if (fresh.type != type) throw new WrongMethodTypeException(fresh + " should be of type " + type);
        target = fresh;
    }

    final MethodHandle invoker() { return MethodHandle.of(type, arguments -> target.body.call$(arguments)); }
}
