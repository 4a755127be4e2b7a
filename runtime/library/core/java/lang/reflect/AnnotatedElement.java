package java.lang.reflect;

import java.lang.annotation.Annotation;
import java.util.Objects;
import jdk.internal.core.reflect.Annotations;

/** What can have annotations. */
public interface AnnotatedElement {
    <T extends Annotation> T getAnnotation(Class<T> type);

    Annotation[] getAnnotations();

    Annotation[] getDeclaredAnnotations();

    default boolean isAnnotationPresent(Class<? extends Annotation> type) { return getAnnotation(type) != null; }

    default <T extends Annotation> T getDeclaredAnnotation(Class<T> type) {
        Objects.requireNonNull(type);
        for (Annotation annotation : getDeclaredAnnotations()) {
            if (annotation.annotationType() == type) return type.cast(annotation);
        }
        return null;
    }

    default <T extends Annotation> T[] getDeclaredAnnotationsByType(Class<T> type) {
        return Annotations.byType(getDeclaredAnnotations(), type);
    }

    default <T extends Annotation> T[] getAnnotationsByType(Class<T> type) {
        T[] own = getDeclaredAnnotationsByType(type);
        if (own.length == 0 && this instanceof Class<?> self && self.getSuperclass() != null) {
            return Annotations.isInherited(type) ? self.getSuperclass().getAnnotationsByType(type) : own;
        }
        return own;
    }
}
