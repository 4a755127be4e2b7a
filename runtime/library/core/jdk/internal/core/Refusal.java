package jdk.internal.core;

/** The gaps: what a program asks of the library and does not get. Each is reported, even if its error is caught. */
public final class Refusal {
    private Refusal() {}

    public static native void note(String what);

    /** Notes a gap, and gives the message for its exception. */
    public static String message(String what) {
        note(what);
        return "dexlift does not support " + what;
    }

    public static UnsupportedOperationException of(String what) { return new UnsupportedOperationException(message(what)); }

    /** For use in a class initializer, which would wrap an exception and hide its message, but lets an error through. */
    public static Error inInitializer(String what) { return new UnsatisfiedLinkError(message(what)); }
}
