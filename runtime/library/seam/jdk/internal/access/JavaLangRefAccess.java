package jdk.internal.access;

/** What direct buffers ask when their memory runs out. */
public interface JavaLangRefAccess {
    /** The cleaner's thread does the work, and the caller sleeps and tries again while this gives false. */
    default boolean waitForReferenceProcessing() { return false; }

    final class Instance implements JavaLangRefAccess {}
}
