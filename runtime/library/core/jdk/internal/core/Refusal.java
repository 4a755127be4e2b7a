package jdk.internal.core;

/** The errors for what a program asks of the library and does not get. */
public final class Refusal {
    private Refusal() {}

    public static UnsupportedOperationException of(String what) {
        return new UnsupportedOperationException("dexlift does not support " + what);
    }

    /** For use in a class initializer, which would wrap an exception and hide its message, but lets an error through. */
    public static Error inInitializer(String what) { return new UnsatisfiedLinkError(of(what).getMessage()); }
}
