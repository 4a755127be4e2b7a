package jdk.internal.ref;

/** Frees the memory of a direct buffer. */
public final class Cleaner {
    private final java.lang.ref.Cleaner.Cleanable registration;

    private Cleaner(Object buffer, Runnable action) { registration = CleanerFactory.cleaner().register(buffer, action); }

    public static Cleaner create(Object buffer, Runnable action) { return action == null ? null : new Cleaner(buffer, action); }

    public void clean() { registration.clean(); }
}
