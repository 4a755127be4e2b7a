package java.lang.invoke;

/** A call site whose target never changes. */
public class ConstantCallSite extends CallSite {
    private final boolean isMade;

    public ConstantCallSite(MethodHandle target) {
        super(target);
        isMade = true;
    }

    protected ConstantCallSite(MethodType type, MethodHandle createTarget) throws Throwable {
        super(type);
        replaceTarget((MethodHandle) createTarget.invokeWithArguments(this));
        isMade = true;
    }

    @Override
    public final MethodHandle getTarget() {
        if (!isMade) throw new IllegalStateException();
        return target;
    }

    @Override public final void setTarget(MethodHandle ignored) { throw new UnsupportedOperationException(); }
    @Override public final MethodHandle dynamicInvoker() { return getTarget(); }
}
