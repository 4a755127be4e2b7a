package java.lang;

import jdk.internal.core.reflect.Namespace;

/** The loader that Android gives for the library's classes, where Java gives null. */
final class BootClassLoader extends BuiltInLoader {
    BootClassLoader() { super(null, null, Namespace.LIBRARY); }
}
