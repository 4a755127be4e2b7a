package sun.reflect.annotation;

import java.lang.annotation.Annotation;
import java.util.Map;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;

/** Takes the annotations from the VM, where the JDK parses a class file's bytes. */
final class AnnotationParserPatch {
    static Map<Class<? extends Annotation>, Annotation> parseSelectAnnotations(
            byte[] absent, ConstantPool pool, Class<?> holder, Class<? extends Annotation>[] wanted) {
        return SharedSecrets.getJavaLangAccess().getDeclaredAnnotationMap(holder);
    }
}
