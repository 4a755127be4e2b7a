package jdk.internal.misc;

/** The acquire, release, opaque and weak accesses of {@link Unsafe}. Each is done as the stronger, volatile one. */
abstract class OrderedAccess extends TypedAccess {
    public final int getIntAcquire(Object o, long at) { return Raw.getIntVolatile(o, at); }
    public final int getIntOpaque(Object o, long at) { return Raw.getIntVolatile(o, at); }
    public final void putIntRelease(Object o, long at, int x) { Raw.putIntVolatile(o, at, x); }
    public final void putIntOpaque(Object o, long at, int x) { Raw.putIntVolatile(o, at, x); }
    public final int compareAndExchangeIntAcquire(Object o, long at, int old, int x) {
        return Raw.compareAndExchangeInt(o, at, old, x);
    }
    public final int getAndSetIntAcquire(Object o, long at, int x) { return Raw.exchangeInt(o, at, x); }
    public final int getAndAddIntAcquire(Object o, long at, int x) { return Raw.fetchAddInt(o, at, x); }
    public final int compareAndExchangeIntRelease(Object o, long at, int old, int x) {
        return Raw.compareAndExchangeInt(o, at, old, x);
    }
    public final int getAndSetIntRelease(Object o, long at, int x) { return Raw.exchangeInt(o, at, x); }
    public final int getAndAddIntRelease(Object o, long at, int x) { return Raw.fetchAddInt(o, at, x); }
    public final boolean weakCompareAndSetInt(Object o, long at, int old, int x) {
        return compareAndSetInt(o, at, old, x);
    }
    public final boolean weakCompareAndSetIntPlain(Object o, long at, int old, int x) {
        return compareAndSetInt(o, at, old, x);
    }
    public final boolean weakCompareAndSetIntAcquire(Object o, long at, int old, int x) {
        return compareAndSetInt(o, at, old, x);
    }
    public final boolean weakCompareAndSetIntRelease(Object o, long at, int old, int x) {
        return compareAndSetInt(o, at, old, x);
    }

    public final long getLongAcquire(Object o, long at) { return Raw.getLongVolatile(o, at); }
    public final long getLongOpaque(Object o, long at) { return Raw.getLongVolatile(o, at); }
    public final void putLongRelease(Object o, long at, long x) { Raw.putLongVolatile(o, at, x); }
    public final void putLongOpaque(Object o, long at, long x) { Raw.putLongVolatile(o, at, x); }
    public final long compareAndExchangeLongAcquire(Object o, long at, long old, long x) {
        return Raw.compareAndExchangeLong(o, at, old, x);
    }
    public final long getAndSetLongAcquire(Object o, long at, long x) { return Raw.exchangeLong(o, at, x); }
    public final long getAndAddLongAcquire(Object o, long at, long x) { return Raw.fetchAddLong(o, at, x); }
    public final long compareAndExchangeLongRelease(Object o, long at, long old, long x) {
        return Raw.compareAndExchangeLong(o, at, old, x);
    }
    public final long getAndSetLongRelease(Object o, long at, long x) { return Raw.exchangeLong(o, at, x); }
    public final long getAndAddLongRelease(Object o, long at, long x) { return Raw.fetchAddLong(o, at, x); }
    public final boolean weakCompareAndSetLong(Object o, long at, long old, long x) {
        return compareAndSetLong(o, at, old, x);
    }
    public final boolean weakCompareAndSetLongPlain(Object o, long at, long old, long x) {
        return compareAndSetLong(o, at, old, x);
    }
    public final boolean weakCompareAndSetLongAcquire(Object o, long at, long old, long x) {
        return compareAndSetLong(o, at, old, x);
    }
    public final boolean weakCompareAndSetLongRelease(Object o, long at, long old, long x) {
        return compareAndSetLong(o, at, old, x);
    }

    public final Object getReferenceAcquire(Object o, long at) { return Raw.getReferenceVolatile(o, at); }
    public final Object getReferenceOpaque(Object o, long at) { return Raw.getReferenceVolatile(o, at); }
    public final void putReferenceRelease(Object o, long at, Object x) { Raw.putReferenceVolatile(o, at, x); }
    public final void putReferenceOpaque(Object o, long at, Object x) { Raw.putReferenceVolatile(o, at, x); }
    public final Object compareAndExchangeReferenceAcquire(Object o, long at, Object old, Object x) {
        return Raw.compareAndExchangeReference(o, at, old, x);
    }
    public final Object getAndSetReferenceAcquire(Object o, long at, Object x) {
        return Raw.exchangeReference(o, at, x);
    }
    public final Object compareAndExchangeReferenceRelease(Object o, long at, Object old, Object x) {
        return Raw.compareAndExchangeReference(o, at, old, x);
    }
    public final Object getAndSetReferenceRelease(Object o, long at, Object x) {
        return Raw.exchangeReference(o, at, x);
    }
    public final boolean weakCompareAndSetReference(Object o, long at, Object old, Object x) {
        return compareAndSetReference(o, at, old, x);
    }
    public final boolean weakCompareAndSetReferencePlain(Object o, long at, Object old, Object x) {
        return compareAndSetReference(o, at, old, x);
    }
    public final boolean weakCompareAndSetReferenceAcquire(Object o, long at, Object old, Object x) {
        return compareAndSetReference(o, at, old, x);
    }
    public final boolean weakCompareAndSetReferenceRelease(Object o, long at, Object old, Object x) {
        return compareAndSetReference(o, at, old, x);
    }

    public final void loadFence() { Raw.fence(); }
    public final void storeFence() { Raw.fence(); }
    public final void storeStoreFence() { Raw.fence(); }
    public final void fullFence() { Raw.fence(); }
}
