package sun.nio.fs;

import jdk.internal.core.Refusal;

/** The calls of the system, as any supported release makes them. A program cannot know the names of users. */
final class UnixNativeDispatcherPatch {
    static int init() { return 0; }
    static byte[] getcwd() { return HostFiles.workingFolder(); }
    static byte[] strerror(int error) { return HostFiles.describe(error).getBytes(); }
    static byte[] bytes(UnixPath path) { return path.getByteArrayForSysCalls(); }

    static int open(UnixPath path, int flags, int mode)
            throws UnixException { return HostFiles.open(bytes(path), NativeRecords.openFlags(flags), mode); }
    static void close0(int file) throws UnixException { HostFiles.close(file); }
    static int read(int file, long address, int length)
            throws UnixException { return HostFiles.read(file, null, address, length, HostFiles.HERE); }

    static void link(UnixPath existing, UnixPath added)
            throws UnixException { HostFiles.hardLink(bytes(existing), bytes(added)); }
    static void symlink(byte[] target, UnixPath added)
            throws UnixException { HostFiles.symbolicLink(target, bytes(added)); }
    static void rename(UnixPath from, UnixPath to) throws UnixException { HostFiles.rename(bytes(from), bytes(to)); }
    static void unlink(UnixPath path) throws UnixException { HostFiles.remove(bytes(path), false); }
    static void rmdir(UnixPath path) throws UnixException { HostFiles.remove(bytes(path), true); }
    static void mkdir(UnixPath path, int mode) throws UnixException { HostFiles.makeFolder(bytes(path), mode); }
    static byte[] readlink(UnixPath path) throws UnixException { return HostFiles.readLink(bytes(path)); }
    static byte[] realpath(UnixPath path) throws UnixException { return HostFiles.realPath(bytes(path), true); }

    static long opendir(UnixPath path)
            throws UnixException { return NativeRecords.startListing(HostFiles.names(bytes(path))); }
    static byte[] readdir(long listing) { return NativeRecords.nextName(listing); }
    static void closedir(long listing) { NativeRecords.endListing(listing); }

    static void stat(UnixPath path, UnixFileAttributes to)
            throws UnixException { NativeRecords.fill(to, HostFiles.status(bytes(path), -1, true)); }
    static void lstat(UnixPath path, UnixFileAttributes to)
            throws UnixException { NativeRecords.fill(to, HostFiles.status(bytes(path), -1, false)); }
    static void fstat(int file, UnixFileAttributes to)
            throws UnixException { NativeRecords.fill(to, HostFiles.status(null, file, true)); }
    static void statvfs(UnixPath path, UnixFileStoreAttributes to)
            throws UnixException { NativeRecords.fill(to, HostFiles.space(bytes(path))); }

    static void chmod(UnixPath path, int mode) throws UnixException { HostFiles.setMode(bytes(path), -1, true, mode); }
    static void fchmod(int file, int mode) throws UnixException { HostFiles.setMode(null, file, true, mode); }
    static void chown(UnixPath path, int owner, int group)
            throws UnixException { keepOwners(HostFiles.status(bytes(path), -1, true), owner, group); }
    static void lchown(UnixPath path, int owner, int group)
            throws UnixException { keepOwners(HostFiles.status(bytes(path), -1, false), owner, group); }
    static void fchown(int file, int owner, int group)
            throws UnixException { keepOwners(HostFiles.status(null, file, true), owner, group); }
    static int flistxattr(int file, long address, int length) { return 0; }
    static boolean fchmodatNoFollowSupported() { return false; }

    static void utimes(UnixPath path, long accessed, long modified)
            throws UnixException { HostFiles.setTimes(bytes(path), -1, true, 1000 * accessed, 1000 * modified); }
    static void futimes(int file, long accessed, long modified)
            throws UnixException { futimens(file, 1000 * accessed, 1000 * modified); }
    static void futimens(int file, long accessed, long modified)
            throws UnixException { HostFiles.setTimes(null, file, true, accessed, modified); }
    static void utimensat(int folder, UnixPath path, long accessed, long modified, int flags)
            throws UnixException { HostFiles.setTimes(bytes(path), -1, flags == 0, accessed, modified); }
    static boolean futimesSupported() { return true; }
    static boolean futimensSupported() { return true; }

    static byte[] getpwuid(int owner) throws UnixException { throw new UnixException(UnixConstants.ENOENT); }
    static byte[] getgrgid(int group) throws UnixException { throw new UnixException(UnixConstants.ENOENT); }
    static int getpwnam(String name) { return -1; }
    static int getgrnam(String name) { return -1; }

    static int write(int file, long address, int length) throws UnixException {
        HostFiles.write(file, null, address, length, HostFiles.HERE);
        return length;
    }

    private static void keepOwners(long[] status, int owner, int group) throws UnixException {
        if ((owner == -1 || owner == status[HostFiles.OWNER]) && (group == -1 || group == status[HostFiles.GROUP])) {
            return;
        }
        throw new UnixException(Refusal.message("changing the owner of a file"));
    }

    /** Gives the error, or 0. */
    static int access(UnixPath path, int mode) {
        try {
            HostFiles.checkAccess(bytes(path), (mode & UnixConstants.R_OK) != 0, (mode & UnixConstants.W_OK) != 0,
                    (mode & UnixConstants.X_OK) != 0);
            return 0;
        } catch (UnixException failure) {
            return failure.errno();
        }
    }

    static int stat2(UnixPath path, UnixFileAttributes to) {
        try {
            stat(path, to);
            return 0;
        } catch (UnixException failure) {
            return failure.errno();
        }
    }

    // Release 17

    static boolean exists(UnixPath path) { return access(path, 0) == 0; }

    static void access$overload(UnixPath path, int mode) throws UnixException {
        int error = access(path, mode);
        if (error != 0) throw new UnixException(error);
    }

    static int stat(UnixPath path) {
        try {
            return (int) HostFiles.status(bytes(path), -1, true)[HostFiles.MODE];
        } catch (UnixException failure) {
            return 0;
        }
    }
}
