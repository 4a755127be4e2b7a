package java.io;

/** Marks the classes that agree to be serialized. */
public interface Serializable {}
