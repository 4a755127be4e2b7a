package java.lang;

/** The refusals of what {@code java.lang} offers and this VM does not. */
final class Unsupported {
    private Unsupported() {}

    static UnsupportedOperationException processes() {
        return new UnsupportedOperationException("dexlift does not support starting processes");
    }

    static UnsatisfiedLinkError library(String name) {
        return new UnsatisfiedLinkError("dexlift does not support native libraries (JNI): " + name.toString());
    }
}
