package java.lang.annotation;

/** What all annotations are. */
public interface Annotation {
    @Override
    boolean equals(Object other);

    @Override
    int hashCode();

    @Override
    String toString();

    Class<? extends Annotation> annotationType();
}
