package java.lang.ref;

/** A reference that is queued once its object is gone for good. */
public class PhantomReference<T> extends Reference<T> {
    public PhantomReference(T referent, ReferenceQueue<? super T> queue) { super(referent, queue); }

    @Override
    public T get() { return null; }
}
