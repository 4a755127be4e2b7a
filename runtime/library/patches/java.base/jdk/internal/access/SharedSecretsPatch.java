package jdk.internal.access;

import jdk.internal.core.Refusal;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Namespace;

/** HotSpot's start-up registers some accessors. Ours are made on demand. */
final class SharedSecretsPatch {
    private static JavaLangAccess javaLangAccess;

    private static void ensureClassInitialized(Class<?> type) { Classes.initialize(type); }

    public static JavaLangAccess getJavaLangAccess() {
        if (javaLangAccess == null) Classes.initialize(Namespace.LIBRARY.named("java.lang.LangAccess"));
        return javaLangAccess;
    }

    public static JavaLangRefAccess getJavaLangRefAccess() { return new JavaLangRefAccess.Instance(); }

    public static JavaLangInvokeAccess getJavaLangInvokeAccess() {
        throw Refusal.inInitializer("foreign functions and memory");
    }
}
