package java.lang;

/** Stands for the type {@code void} where a class is needed. */
public final class Void {
    public static final Class<Void> TYPE = Class.getPrimitiveClass("void");

    private Void() {}
}
