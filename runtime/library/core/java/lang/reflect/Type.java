package java.lang.reflect;

/** A type of the language, generic or not. */
public interface Type {
    default String getTypeName() { return toString(); }
}
