package sun.nio.fs;

import sun.nio.ch.IOStatus;

/** Copies with no help from the kernel. */
final class LinuxFileSystemPatch {
    int directCopy(int to, int from, long cancelled) { return IOStatus.UNSUPPORTED_CASE; }

    void bufferedCopy(int to, int from, long address, int size, long cancelled) throws UnixException {
        for (int count; (count = HostFiles.read(from, null, address, size, HostFiles.HERE)) > 0; ) {
            HostFiles.write(to, null, address, count, HostFiles.HERE);
        }
    }
}
