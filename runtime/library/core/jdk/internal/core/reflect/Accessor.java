package jdk.internal.core.reflect;

/** Calls one method directly, so that the compiler can inline it. The VM generates a subclass for each. */
public abstract class Accessor {
    /**
     * Takes the arguments from {@code first} on. If one is not of its parameter's type, or in that type's own box, it
     * calls nothing and returns this accessor.
     */
    public abstract Object call$(Object receiver, Object[] arguments, int first) throws Throwable;
}
