package jdk.internal.misc;

/** Unchecked access to the memory of objects. The compiler turns each call into an instruction. */
public final class Raw {
    private Raw() {}

    public static native long getLong(Object object, long offset);
}
