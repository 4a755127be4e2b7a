package sun.nio.fs;

import java.nio.file.FileSystem;
import jdk.internal.core.Refusal;

/** There is no file system. */
public final class DefaultFileSystemProvider {
    private DefaultFileSystemProvider() {}

    public static FileSystem theFileSystem() { throw Refusal.inInitializer("files"); }

    public static LinuxFileSystemProvider instance() { return (LinuxFileSystemProvider) theFileSystem().provider(); }
}
