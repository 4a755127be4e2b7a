package jdk.internal.core.reflect;

import java.lang.annotation.Annotation;
import java.lang.annotation.AnnotationFormatError;
import java.lang.annotation.AnnotationTypeMismatchException;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sun.reflect.annotation.AnnotationParser;
import sun.reflect.annotation.EnumConstantNotPresentExceptionProxy;
import sun.reflect.annotation.ExceptionProxy;
import sun.reflect.annotation.TypeNotPresentExceptionProxy;

/** Turns the values of {@link Metadata} into annotation objects, whose behaviour is the JDK's. */
public final class Annotations {
    private Annotations() {}

    /** An annotation whose interface is missing is passed over. */
    static Annotation[] create(Class<?> user, Object[] values) {
        List<Annotation> found = new ArrayList<>();
        for (Object value : values) {
            Class<?> type = Classes.find(user, Metadata.descriptor(value));
            if (type != null && type.isAnnotation() && !Classes.has(type, Classes.INTERNAL)) {
                found.add(create(user, type.asSubclass(Annotation.class), value));
            }
        }
        return found.toArray(new Annotation[0]);
    }

    private static Annotation create(Class<?> user, Class<? extends Annotation> type, Object value) {
        Declaration[] elements = Members.of(type).methods;
        // toString shows the map's order, so build it as the JDK does: defaults in hash order, then the written values.
        Map<String, Object> defaults = new HashMap<>(0);
        for (Declaration element : elements) {
            Object fallback = defaultOf(element);
            if (fallback != null) defaults.put(element.name, fallback);
        }
        Map<String, Object> values = new LinkedHashMap<>(defaults);
        Object[] parts = (Object[]) value;
        for (int i = 2; i < parts.length; i += 2) {
            Declaration element = Members.find(elements, (String) parts[i], "()");
            if (element != null) values.put(element.name, convert(user, element, element.type(), parts[i + 1]));
        }
        return AnnotationParser.annotationForMap(type, values);
    }

    public static Object defaultOf(Declaration element) {
        Object defaults = Metadata.element(Members.of(element.holder).metadata.system("AnnotationDefault"), "value");
        Object value = Metadata.element(defaults, element.name);
        return value == null ? null : convert(element.holder, element, element.type(), value);
    }

    /** A value of the wrong type, or one that names something missing, becomes an object that throws when it is read. */
    private static Object convert(Class<?> user, Declaration element, Class<?> type, Object value) {
        if (!(value instanceof Object[] parts)) {
            if (value instanceof String && type == String.class) return value;
            boolean fits = value != null && value.getClass().getComponentType() == type;
            return fits ? Array.get(value, 0) : new Mismatch(element);
        }
        if (parts[0].equals("[")) {
            return type.isArray() ? array(user, element, type.getComponentType(), parts) : new Mismatch(element);
        }
        String descriptor = Metadata.descriptor(value);
        if (parts[0].equals("c") && type == Class.class) {
            Class<?> named = Classes.find(user, descriptor);
            return named != null ? named : new TypeNotPresentExceptionProxy(descriptor, null);
        }
        if (!descriptor.equals(type.descriptorString())) return new Mismatch(element);
        if (parts[0].equals("@") && type.isAnnotation()) return create(user, type.asSubclass(Annotation.class), value);
        return parts[0].equals("e") && type.isEnum() ? constant(type, (String) parts[2]) : new Mismatch(element);
    }

    private static Object array(Class<?> user, Declaration element, Class<?> component, Object[] parts) {
        Object array = Array.newInstance(component, parts.length - 1);
        for (int i = 1; i < parts.length; i++) {
            Object item = convert(user, element, component, parts[i]);
            if (item instanceof ExceptionProxy) return item;
            Array.set(array, i - 1, item);
        }
        return array;
    }

    @SuppressWarnings("unchecked")
    private static Object constant(Class<?> type, String name) {
        for (Object constant : type.getEnumConstants()) {
            if (((Enum<?>) constant).name().equals(name)) return constant;
        }
        return new EnumConstantNotPresentExceptionProxy((Class<? extends Enum<?>>) type, name);
    }

    /** The annotations of a class, with those that it inherits. */
    public static Annotation[] withInherited(Annotation[] ofSuperclass, Annotation[] own) {
        Map<Class<?>, Annotation> all = new LinkedHashMap<>();
        for (Annotation annotation : ofSuperclass) {
            if (isInherited(annotation.annotationType())) all.put(annotation.annotationType(), annotation);
        }
        for (Annotation annotation : own) all.put(annotation.annotationType(), annotation);
        return all.values().toArray(new Annotation[0]);
    }

    public static boolean isInherited(Class<?> type) { return type.getDeclaredAnnotation(Inherited.class) != null; }

    /** The annotations of a type, with those inside the containers that repeat it. */
    @SuppressWarnings("unchecked")
    public static <A extends Annotation> A[] byType(Annotation[] annotations, Class<A> type) {
        Repeatable repeatable = type.getDeclaredAnnotation(Repeatable.class);
        boolean isRepeatable = repeatable != null && repeatable.value().isAnnotation();
        List<Object> found = new ArrayList<>();
        for (Annotation annotation : annotations) {
            if (type.isInstance(annotation)) {
                found.add(annotation);
            } else if (isRepeatable && repeatable.value().isInstance(annotation)) {
                Collections.addAll(found, contents(annotation, repeatable.value()));
            }
        }
        return found.toArray((A[]) Array.newInstance(type, 0));
    }

    private static Object[] contents(Annotation container, Class<?> type) {
        Declaration value = Members.find(Members.of(type).methods, "value", "()[L");
        try {
            if (value != null && !value.isStatic()) return (Object[]) value.invoke(container, null, true);
            throw new AnnotationFormatError(container + " is no container of annotations");
        } catch (InvocationTargetException failure) {
            throw new AnnotationFormatError(failure.getCause());
        }
    }

    private static final class Mismatch extends ExceptionProxy {
        private final transient Declaration element;

        Mismatch(Declaration element) { this.element = element; }

        @Override
        protected RuntimeException generateException() {
            return new AnnotationTypeMismatchException(new Method(element), "a value of another type");
        }
    }
}
