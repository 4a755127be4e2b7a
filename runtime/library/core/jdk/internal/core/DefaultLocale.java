package jdk.internal.core;

import java.util.Locale;

/** Lets {@code String} follow the default locale without loading the JDK's classes for it. */
public final class DefaultLocale {
    private static boolean isLoaded;

    private DefaultLocale() {}

    /** Called before the first {@link Locale} is made. Until then, nothing can have changed the default. */
    public static void noteLoaded() { isLoaded = true; }

    /** Null stands for the initial default, which has no rules of its own for letter case. */
    public static Locale ifLoaded() { return isLoaded ? Locale.getDefault() : null; }
}
