package java.lang;

/** Marks the classes whose instances {@link Object#clone} copies. */
public interface Cloneable {}
