package java.nio;

import java.io.FileDescriptor;
import java.io.IOException;
import sun.nio.fs.Descriptors;

/** The natives. All but the last are hints. */
final class MappedMemoryUtilsPatch {
    private static boolean isLoaded0(long address, long length, long pages) { return false; }
    private static void load0(long address, long length) {}
    private static void unload0(long address, long length) {}
    private static void force0(FileDescriptor file, long address, long length)
            throws IOException { Descriptors.syncMapping(address); }
}
