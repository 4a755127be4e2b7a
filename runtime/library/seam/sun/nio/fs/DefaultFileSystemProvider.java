package sun.nio.fs;

import java.nio.file.FileSystem;
import jdk.internal.core.Refusal;

/** There is no file system. */
public final class DefaultFileSystemProvider {
    private DefaultFileSystemProvider() {}

    /** An error passes through the class initializer that calls this, where an exception would be wrapped. */
    public static FileSystem theFileSystem() { throw new UnsatisfiedLinkError(Refusal.of("files").getMessage()); }

    public static LinuxFileSystemProvider instance() { return (LinuxFileSystemProvider) theFileSystem().provider(); }
}
