package java.lang.invoke;

/** A call site whose target can change. */
public class VolatileCallSite extends CallSite {
    public VolatileCallSite(MethodType type) { super(type); }
    public VolatileCallSite(MethodHandle target) { super(target); }

    @Override public final MethodHandle getTarget() { return target; }
    @Override public void setTarget(MethodHandle fresh) { replaceTarget(fresh); }
    @Override public final MethodHandle dynamicInvoker() { return invoker(); }
}
