package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.misc.Unsafe;
import sun.nio.fs.Descriptors;

/** The natives of release 17. */
final class FileChannelImplPatch {
    private FileDescriptor fd;

    private static long initIDs() { return Unsafe.getUnsafe().pageSize(); }
    private static int maxDirectTransferSize0() { return Integer.MAX_VALUE; }
    private long map0(int mode, long offset, long length, boolean isSync)
            throws IOException { return Descriptors.map(fd, mode, offset, length); }
    private static int unmap0(long address, long length) { return Descriptors.unmap(address); }

    private long transferTo0(FileDescriptor from, long position, long count, FileDescriptor to) {
        return IOStatus.UNSUPPORTED;
    }
}
