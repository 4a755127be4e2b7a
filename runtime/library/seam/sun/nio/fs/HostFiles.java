package sun.nio.fs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.internal.core.Refusal;
import jdk.internal.core.Threads;

/** The VM's operations on the files that the program has been granted. Where a path is null, a descriptor counts. */
final class HostFiles {
    // The flags of open.
    static final int READ = 1, WRITE = 2, APPEND = 4, CREATE = 8, EXCLUSIVE = 16, TRUNCATE = 32, NO_FOLLOW = 64,
            SYNC = 128;
    // The kinds of lock.
    static final int SHARED = 0, UNSHARED = 1, RELEASE = 2;
    // The errors that are ours: no grant allows it, or a mapping is in the way.
    static final int NOT_READABLE = 1001, NOT_WRITABLE = 1002, MAPPED = 1003;
    // Places in a status.
    static final int MODE = 0, INODE = 1, DEVICE = 2, OWNER = 5, GROUP = 6, SIZE = 7, ACCESSED = 8, MODIFIED = 10;
    /** As a position: where the file stands. */
    static final long HERE = -1;

    /** How often, and for how many milliseconds, to wait for the cleaner to unmap what nothing refers to. */
    private static final int TRIES = 10, PAUSE = 20;

    private HostFiles() {}

    static int open(byte[] path, int flags, int mode) throws UnixException {
        for (int tries = 0; ; tries++) {
            try {
                return tryOpen(path, flags, mode);
            } catch (UnixException failure) {
                awaitCleaner(failure, tries);
            }
        }
    }

    static void setLength(int file, long length) throws UnixException {
        for (int tries = 0; ; tries++) {
            try {
                trySetLength(file, length);
                return;
            } catch (UnixException failure) {
                awaitCleaner(failure, tries);
            }
        }
    }

    /** Forgotten mappings and open files go only when they are collected. */
    private static void awaitCleaner(UnixException failure, int tries) throws UnixException {
        if (failure.errno() == MAPPED && tries == TRIES) Refusal.note("shortening a file that is mapped");
        if (failure.errno() != MAPPED && failure.errno() != UnixConstants.EMFILE || tries == TRIES) throw failure;
        System.gc();
        Threads.sleep(Threads.toNanos(PAUSE, 0));
    }

    static boolean isFolder(long[] status) { return (status[MODE] & UnixConstants.S_IFMT) == UnixConstants.S_IFDIR; }
    static boolean isRegular(long[] status) { return (status[MODE] & UnixConstants.S_IFMT) == UnixConstants.S_IFREG; }
    static long nanos(long[] status, int time) { return status[time] * 1_000_000_000 + status[time + 1]; }

    static List<byte[]> names(byte[] folder) throws UnixException {
        byte[] all = list(folder);
        List<byte[]> names = new ArrayList<>();
        for (int start = 0, end = 0; end < all.length; end++) {
            if (all[end] != 0) continue;
            names.add(Arrays.copyOfRange(all, start, end));
            start = end + 1;
        }
        return names;
    }

    private static native int tryOpen(byte[] path, int flags, int mode) throws UnixException;
    private static native void trySetLength(int file, long length) throws UnixException;
    static native void close(int file) throws UnixException;

    /** The bytes lie in an array, or at an address if that is null. Gives 0 at the end. */
    static native int read(int file, Object base, long offset, int length, long position) throws UnixException;

    static native void write(int file, Object base, long offset, int length, long position) throws UnixException;
    static native long seek(int file, long offset, boolean isRelative) throws UnixException;
    static native void sync(int file) throws UnixException;

    /** A length of 0 is all the rest. Gives false if another process is in the way. */
    static native boolean lock(int file, long start, long length, int kind) throws UnixException;

    static native long map(int file, long offset, long length, boolean isShared) throws UnixException;
    static native void syncMapping(long address) throws UnixException;

    /** The fields of {@code struct stat}, in the order of {@link NativeRecords}. */
    static native long[] status(byte[] path, int file, boolean follows) throws UnixException;

    static native void checkAccess(byte[] path, boolean reads, boolean writes, boolean runs) throws UnixException;

    /** Each name is followed by a zero byte. */
    private static native byte[] list(byte[] folder) throws UnixException;

    static native byte[] readLink(byte[] path) throws UnixException;
    static native byte[] realPath(byte[] path, boolean mustExist) throws UnixException;

    /** The size of a block, and the counts of all blocks, the free ones and those that the user may take. */
    static native long[] space(byte[] path) throws UnixException;

    static native void makeFolder(byte[] path, int mode) throws UnixException;
    static native void remove(byte[] path, boolean isFolder) throws UnixException;
    static native void rename(byte[] from, byte[] to) throws UnixException;
    static native void hardLink(byte[] existing, byte[] added) throws UnixException;
    static native void symbolicLink(byte[] target, byte[] added) throws UnixException;
    static native void setMode(byte[] path, int file, boolean follows, int mode) throws UnixException;
    static native void setTimes(byte[] path, int file, boolean follows, long accessedNanos, long modifiedNanos)
            throws UnixException;
    static native String describe(int error);
    static native byte[] workingFolder();
}
