import java.io.Serializable;
import java.lang.reflect.*;
import java.util.*;

/** What classes tell of themselves: names, nesting, generic signatures, records and sealed types. */
public class Shapes {
    sealed interface Shape permits Box, Open {}

    record Box<T extends Comparable<T>>(int size, List<T> items) implements Shape {}

    static non-sealed class Open implements Shape {}

    enum Level { LOW, HIGH { } }

    protected abstract static class Table<K extends Number & Serializable, V> extends AbstractMap<K, List<? super V>> {
        Map.Entry<K, V[]>[] slots;

        <X extends Exception> Table(K key, V... values) throws X {}

        public synchronized <R> List<? extends R> map(Map<K, R> by, int[][] grid) throws java.io.IOException { return null; }
    }

    static void describe(Class<?> type) {
        System.out.println(type + "|" + type.getSimpleName() + "|" + type.getCanonicalName() + "|" + type.getTypeName() + "|"
                + type.getPackageName() + "|" + type.getModifiers() + "|" + type.getSuperclass() + "|"
                + type.getEnclosingClass() + "|" + type.getDeclaringClass() + "|" + type.getEnclosingMethod() + "|"
                + type.isMemberClass() + type.isLocalClass() + type.isAnonymousClass() + type.isEnum() + type.isRecord()
                + "|" + type.descriptorString() + Arrays.toString(type.getInterfaces()));
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        for (Class<?> type : new Class<?>[] {
            int.class, void.class, long[][].class, Table[].class, Object.class, Shapes.class, Shape.class, Box.class,
            Level.class, Level.HIGH.getClass(), Local.class, new Object() {}.getClass(), Map.Entry.class,
        }) describe(type);

        System.out.println(Table.class.toGenericString() + " " + Table.class.getGenericSuperclass());
        System.out.println(Table.class.getDeclaredField("slots").toGenericString());
        System.out.println(Table.class.getDeclaredConstructors()[0].toGenericString());
        Method map = Table.class.getMethod("map", Map.class, int[][].class);
        System.out.println(map + "\n" + map.toGenericString() + "\n" + Arrays.toString(map.getParameters()));
        Type key = ((ParameterizedType) map.getGenericParameterTypes()[0]).getActualTypeArguments()[0];
        System.out.println(key.equals(Table.class.getTypeParameters()[0]));

        for (RecordComponent component : Box.class.getRecordComponents()) {
            System.out.println(component + " " + component.getGenericType() + " " + component.getAccessor().invoke(new Box<>(1, List.of("a"))));
        }
        System.out.println(Arrays.toString(Box.class.getDeclaredConstructors()[0].getParameters()));
        System.out.println(Arrays.toString(Shape.class.getPermittedSubclasses()) + Open.class.isSealed());
        System.out.println(Arrays.stream(Shapes.class.getDeclaredClasses()).map(Class::getSimpleName).sorted().toList());
        System.out.println(Box.class.getNestHost() + " " + Box.class.isNestmateOf(Local.class) + " " + Shapes.class.getNestMembers().length);
        System.out.println(Arrays.toString(Level.class.getEnumConstants()) + Enum.valueOf(Level.class, "HIGH").getDeclaringClass());

        System.out.println(Class.forName("[[LShapes$Open;").getComponentType() + " " + String.class.getClassLoader());
        System.out.println(Shapes.class.getClassLoader().loadClass("Shapes$Open") + " " + Shapes.class.getResource("missing"));
        for (String name : new String[] {"int", "java/lang/String", "[V", "", "Missing"}) {
            try {
                Class.forName(name);
            } catch (ClassNotFoundException e) {
                System.out.println(e);
            }
        }
        Runnable lambda = () -> {};
        System.out.println(lambda.getClass().isSynthetic() + " " + lambda.getClass().getNestHost() + " " + lambda.getClass().getCanonicalName());
    }
}
