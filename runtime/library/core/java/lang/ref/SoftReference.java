package java.lang.ref;

/** A reference that is cleared only when memory would run out otherwise. */
public class SoftReference<T> extends Reference<T> {
    public SoftReference(T referent) { super(referent, null); }

    public SoftReference(T referent, ReferenceQueue<? super T> queue) { super(referent, queue); }
}
