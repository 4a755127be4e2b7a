package java.util;

import jdk.internal.core.reflect.Access;

/**
 * A set that is made from a collection gets room for one more element than newer JDKs give it, as a map does. Their
 * constructor sizes the map and then calls {@code addAll}, which corrects the size.
 */
abstract class HashSetAndroidPatch<E> extends AbstractSet<E> {
    private transient HashMap<E, Object> map;

    @Override
    public boolean addAll(Collection<? extends E> elements) {
        // The sizes differ only for a count that fills the table to its limit.
        boolean isFull = map.table == null && map.threshold >= 16 && elements.size() == map.threshold / 4 * 3;
        if (isFull && Access.caller(1) == HashSet.class) map.threshold *= 2;
        return super.addAll(elements);
    }
}
