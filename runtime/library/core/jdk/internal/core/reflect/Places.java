package jdk.internal.core.reflect;

import java.lang.reflect.Array;
import java.util.Arrays;
import jdk.internal.core.Refusal;
import jdk.internal.misc.Unsafe;

/**
 * Checks the objects and offsets that a program gives to {@code sun.misc.Unsafe}. A place is a field of the size that is
 * asked for, some elements of an array, or part of an allocated block. Of the library's fields, only numbers can be
 * read, and nothing written. Each method gives the offset for the unchecked access.
 */
public final class Places {
    /** In the place of a size: the access is to a reference. */
    public static final int REFERENCE = 0;

    /** The offset of a static field is this plus its index. Its base is its class. */
    private static final long STATIC = 1L << 40;
    private static final int FIRST_ELEMENT = (int) Unsafe.ARRAY_INT_BASE_OFFSET;
    private static final int FIRST_WIDE_ELEMENT = (int) Unsafe.ARRAY_LONG_BASE_OFFSET;

    private record Block(long start, long end, int releases) {}

    /** The two blocks that were used last. Copying loops have two. */
    private static Block recent, earlier;

    private Places() {}

    public static long offsetOf(Declaration field, boolean isStatic) {
        if (field.isStatic() != isStatic) throw new IllegalArgumentException();
        if (field.holder.isHidden() || field.holder.isRecord()) {
            throw new UnsupportedOperationException("can't get field offset on a hidden class or a record: "
                    + field.name);
        }
        return isStatic ? STATIC + field.index : field.offset();
    }

    public static Object base(Object object, long offset) { return offset >= STATIC ? null : object; }

    public static long aligned(long offset, int size) {
        if ((offset & size - 1) != 0) throw wrong("an atomic access must be aligned", offset);
        return offset;
    }

    public static long readable(Object object, long offset, int size) {
        if (object == null || object.getClass().isArray()) return outsideFields(object, offset, size);
        Declaration field = field(object, offset, size);
        if (size == REFERENCE) requireOwn(field);
        return field.offset();
    }

    public static long writable(Object object, long offset, int size) {
        if (object == null || object.getClass().isArray()) return outsideFields(object, offset, size);
        return requireOwn(field(object, offset, size)).writableOffset();
    }

    /** For writing a reference, which must be of the place's type. */
    public static long storable(Object object, long offset, Object value) {
        long place = writable(object, offset, REFERENCE);
        Class<?> type = object instanceof Object[] ? object.getClass().getComponentType()
                : field(object, offset, REFERENCE).type();
        type.cast(value);
        return place;
    }

    private static Declaration requireOwn(Declaration field) {
        if (!Access.isLibrary(field.holder)) return field;
        throw Refusal.of("reaching the library's field " + field.holder.getName() + "." + field.name + " with Unsafe");
    }

    private static int sizeOf(char kind) {
        return switch (kind) {
            case 'Z', 'B' -> 1;
            case 'C', 'S' -> 2;
            case 'I', 'F' -> 4;
            case 'J', 'D' -> 8;
            default -> REFERENCE;
        };
    }

    private static Declaration field(Object object, long offset, int size) {
        boolean isStatic = offset >= STATIC && object instanceof Class;
        Declaration[] table = isStatic ? Members.of((Class<?>) object).fields : byOffset(object.getClass());
        long index = isStatic ? offset - STATIC : offset;
        Declaration field = index >= 0 && index < table.length ? table[(int) index] : null;
        if (field == null || field.isStatic() != isStatic || sizeOf(field.kind) != size) {
            throw wrong(object.getClass().getName() + " has no such field", offset);
        }
        return field;
    }

    private static Declaration[] byOffset(Class<?> type) {
        Declaration[] table = Members.of(type).fieldsByOffset;
        if (table != null) return table;
        table = new Declaration[0];
        for (Declaration field : Members.of(type).allFields()) {
            if (field.isStatic()) continue;
            if (field.offset() >= table.length) table = Arrays.copyOf(table, 2 * (int) field.offset());
            table[(int) field.offset()] = field;
        }
        return Members.of(type).fieldsByOffset = table;
    }

    private static long outsideFields(Object array, long offset, int size) {
        if (array == null) {
            if (size == REFERENCE || !holds(recent, offset, size) && !holds(earlier, offset, size)) {
                findBlock(offset, size);
            }
            return offset;
        }
        int element = array instanceof byte[] ? 1 : sizeOf(Primitives.kindOf(array.getClass().getComponentType()));
        long length = array instanceof byte[] bytes ? bytes.length : array instanceof Object[] objects
                ? 4L * objects.length
                : (long) element * Array.getLength(array);
        long within = offset - (element == 8 ? FIRST_WIDE_ELEMENT : FIRST_ELEMENT);
        boolean fits = size == REFERENCE ? element == REFERENCE && within < length && (within & 3) == 0
                : element != REFERENCE && within <= length - size;
        if (within < 0 || !fits) throw wrong("the array has no such elements", offset);
        return offset;
    }

    private static boolean holds(Block block, long address, int size) {
        return block != null && address >= block.start && address <= block.end - size
                && block.releases == Unsafe.releases();
    }

    private static void findBlock(long address, int size) {
        int releases = Unsafe.releases();
        long found = Unsafe.blockAt(address), end = found & 0xffff_ffffL;
        if (size == REFERENCE || found == 0 || address > end - size) {
            throw wrong("no memory for numbers is allocated", address);
        }
        earlier = recent;
        recent = new Block(found >>> 32, end, releases);
    }

    private static RuntimeException wrong(String why, long offset) {
        return new IllegalArgumentException("wrong use of Unsafe at offset " + offset + ": " + why);
    }
}
