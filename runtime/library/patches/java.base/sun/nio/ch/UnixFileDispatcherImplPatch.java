package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.misc.Unsafe;
import sun.nio.fs.Descriptors;

/** The natives of file channels, since release 21. */
final class UnixFileDispatcherImplPatch {
    static int read0(FileDescriptor file, long address, int length)
            throws IOException { return pread0(file, address, length, Descriptors.HERE); }
    static int write0(FileDescriptor file, long address, int length)
            throws IOException { return pwrite0(file, address, length, Descriptors.HERE); }
    static int pread0(FileDescriptor file, long address, int length, long position)
            throws IOException { return Descriptors.read(file, null, address, length, position); }
    static int pwrite0(FileDescriptor file, long address, int length, long position)
            throws IOException { return Descriptors.write(file, null, address, length, position); }
    static long readv0(FileDescriptor file, long vectors, int count)
            throws IOException { return Descriptors.scatter(file, vectors, count, false); }
    static long writev0(FileDescriptor file, long vectors, int count)
            throws IOException { return Descriptors.scatter(file, vectors, count, true); }
    static long seek0(FileDescriptor file, long offset)
            throws IOException { return Descriptors.seek(file, Math.max(offset, 0), offset < 0); }
    static long size0(FileDescriptor file) throws IOException { return Descriptors.length(file); }
    static int force0(FileDescriptor file, boolean metadata) throws IOException { return Descriptors.sync(file); }
    static int truncate0(FileDescriptor file, long length)
            throws IOException { return Descriptors.setLength(file, length); }
    static int lock0(FileDescriptor file, boolean waits, long start, long length, boolean isShared)
            throws IOException { return Descriptors.lock(file, waits, start, length, isShared); }
    static void release0(FileDescriptor file, long start, long length)
            throws IOException { Descriptors.unlock(file, start, length); }
    static void closeIntFD(int number) throws IOException { Descriptors.close(number); }
    static int available0(FileDescriptor file) throws IOException { return Descriptors.available(file); }
    static boolean isOther0(FileDescriptor file) throws IOException { return !Descriptors.isRegular(file); }
    static long allocationGranularity0() { return Unsafe.getUnsafe().pageSize(); }
    static long map0(FileDescriptor file, int mode, long offset, long length, boolean isSync)
            throws IOException { return Descriptors.map(file, mode, offset, length); }
    static int unmap0(long address, long length) { return Descriptors.unmap(address); }
}
