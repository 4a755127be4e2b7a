package java.lang;

import jdk.internal.core.Refusal;
import jdk.internal.core.reflect.Access;

/** The refusals of what {@code java.lang} offers and this VM does not. */
final class Unsupported {
    private Unsupported() {}

    static UnsupportedOperationException processes() { return Refusal.of("starting processes"); }

    /** The JDK's classes get past this, and fail at a native method that the VM does not have. */
    static void loadLibrary(String name) {
        if (Access.isLibrary(Access.caller(2))) return;
        throw new UnsatisfiedLinkError(Refusal.message("native libraries (JNI): " + name.toString()));
    }
}
