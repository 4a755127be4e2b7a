package java.lang.reflect;

import java.lang.annotation.Annotation;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Generics;
import jdk.internal.core.reflect.Members;
import jdk.internal.core.reflect.Metadata;

/** A component of a record class. */
public final class RecordComponent implements AnnotatedElement {
    private final Class<?> holder;
    private final String name;
    private final Class<?> type;
    private final String signature;
    private final Annotation[] annotations;

    /** Public for the library's other packages. */
    public RecordComponent(Members members, int index) {
        Object record = members.metadata.system("Record");
        holder = members.holder;
        name = (String) column(record, "componentNames", index);
        type = Classes.load(holder, Metadata.descriptor(column(record, "componentTypes", index)));
        signature = Metadata.signatureIn(column(record, "componentSignatures", index));
        annotations = members.metadata.instances(column(record, "componentAnnotations", index));
    }

    private static Object column(Object record, String name, int index) {
        Object[] values = Metadata.items(Metadata.element(record, name));
        return index < values.length ? values[index] : null;
    }

    public Class<?> getDeclaringRecord() { return holder; }

    public String getName() { return name; }

    public Class<?> getType() { return type; }

    public String getGenericSignature() { return signature; }

    public Type getGenericType() { return signature == null ? type : Generics.typeIn(holder, signature); }

    /** The compiler copies the annotations on its type to its field. */
    public AnnotatedType getAnnotatedType() { return new Field(Members.field(holder, name)).getAnnotatedType(); }

    public Method getAccessor() {
        Declaration accessor = Members.find(Members.of(holder).methods, name, "()" + type.descriptorString());
        return accessor == null ? null : new Method(accessor);
    }

    @Override
    public <T extends Annotation> T getAnnotation(Class<T> wanted) { return getDeclaredAnnotation(wanted); }

    @Override
    public Annotation[] getAnnotations() { return getDeclaredAnnotations(); }

    @Override
    public Annotation[] getDeclaredAnnotations() { return annotations.clone(); }

    @Override
    public String toString() { return type.getTypeName() + " " + name; }
}
