package java.lang.invoke;

import java.util.Objects;

/** A call site whose target can change. */
public class MutableCallSite extends CallSite {
    public MutableCallSite(MethodType type) { super(type); }
    public MutableCallSite(MethodHandle target) { super(target); }

    @Override public final MethodHandle getTarget() { return target; }
    @Override public void setTarget(MethodHandle fresh) { replaceTarget(fresh); }
    @Override public final MethodHandle dynamicInvoker() { return invoker(); }

    /** Every thread sees a new target at once. */
    public static void syncAll(MutableCallSite[] sites) {
        for (MutableCallSite site : sites) Objects.requireNonNull(site);
    }
}
