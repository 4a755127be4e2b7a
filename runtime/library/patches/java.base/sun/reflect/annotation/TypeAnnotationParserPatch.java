package sun.reflect.annotation;

import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.core.reflect.Members;
import jdk.internal.core.reflect.Metadata;
import jdk.internal.reflect.ConstantPool;

/** Takes the annotations from the VM, where the JDK parses a class file's bytes. */
final class TypeAnnotationParserPatch {
    private static native TypeAnnotation.TypeAnnotationTargetInfo parseTargetInfo$(ByteBuffer place);

    private static TypeAnnotation[] parseTypeAnnotations(byte[] absent, ConstantPool pool, AnnotatedElement element,
            Class<?> holder) {
        Metadata metadata = element instanceof AccessibleObject member ? member.declaration$().metadata()
                : Members.of(holder).metadata;
        Object[] pairs = Metadata.items(Metadata.element(metadata.system("TypeAnnotations"), "value"));
        List<TypeAnnotation> found = new ArrayList<>();
        for (int i = 0; i < pairs.length; i += 2) {
            Object[] bytes = Metadata.items(pairs[i]);
            ByteBuffer place = ByteBuffer.allocate(bytes.length);
            for (Object one : bytes) place.put((byte[]) one);
            TypeAnnotation.TypeAnnotationTargetInfo target = parseTargetInfo$(place.flip());
            TypeAnnotation.LocationInfo location = TypeAnnotation.LocationInfo.parseLocationInfo(place);
            for (Annotation annotation : metadata.instances(new Object[] {"[", pairs[i + 1]})) {
                found.add(new TypeAnnotation(target, location, annotation, element));
            }
        }
        return found.toArray(new TypeAnnotation[0]);
    }
}
