package jdk.internal.ref;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;

/** A clean-up that can be called off. The JDK closes forgotten files with these. */
public abstract class PhantomCleanable<T> extends PhantomReference<T> implements Cleaner.Cleanable {
    private final Cleaner.Cleanable registration;
    private volatile boolean isCalledOff;

    public PhantomCleanable(T referent, Cleaner cleaner) {
        super(null, null);
        registration = cleaner.register(referent, () -> {
            if (!isCalledOff) performCleanup();
        });
    }

    protected abstract void performCleanup();

    @Override public final void clean() { registration.clean(); }

    @Override
    public void clear() {
        isCalledOff = true;
        clean();
    }
}
