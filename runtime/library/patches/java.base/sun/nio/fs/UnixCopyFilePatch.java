package sun.nio.fs;

import jdk.internal.misc.Unsafe;

/** The native of release 17. */
final class UnixCopyFilePatch {
    static void transfer(int to, int from, long cancelled) throws UnixException {
        byte[] part = new byte[1 << 16];
        long start = Unsafe.ARRAY_BYTE_BASE_OFFSET;
        for (int count; (count = HostFiles.read(from, part, start, part.length, HostFiles.HERE)) > 0; ) {
            HostFiles.write(to, part, start, count, HostFiles.HERE);
        }
    }
}
