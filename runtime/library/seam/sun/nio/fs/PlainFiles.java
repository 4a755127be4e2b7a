package sun.nio.fs;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.core.Threads;

/** The operations of {@code java.io.File}, most of which answer a failure with false, 0 or null. */
public final class PlainFiles {
    private static final int EXISTS = 1, REGULAR = 2, FOLDER = 4;
    private static final int MAY_RUN = 1, MAY_WRITE = 2, MAY_READ = 4;

    private interface Operation {
        void run(byte[] path) throws UnixException;
    }

    private PlainFiles() {}

    private static boolean succeeds(File file, Operation operation) {
        try {
            operation.run(file.getPath().getBytes());
            return true;
        } catch (UnixException failure) {
            return false;
        }
    }

    /** All zeros on a failure. */
    private static long[] status(File file) {
        try {
            return HostFiles.status(file.getPath().getBytes(), -1, true);
        } catch (UnixException failure) {
            return new long[HostFiles.MODIFIED + 2];
        }
    }

    public static int kind(File file) {
        long[] status = status(file);
        return status[HostFiles.MODE] == 0 ? 0
                : EXISTS | (HostFiles.isRegular(status) ? REGULAR : HostFiles.isFolder(status) ? FOLDER : 0);
    }

    public static long length(File file) { return status(file)[HostFiles.SIZE]; }

    public static long modified(File file) {
        return Math.floorDiv(HostFiles.nanos(status(file), HostFiles.MODIFIED), 1_000_000);
    }

    public static boolean allows(File file, int use) {
        return succeeds(file, path -> HostFiles.checkAccess(path, use == MAY_READ, use == MAY_WRITE, use == MAY_RUN));
    }

    public static String canonical(String path) throws IOException {
        try {
            return new String(HostFiles.realPath(path.getBytes(), false));
        } catch (UnixException failure) {
            throw new IOException(failure.errorString());
        }
    }

    public static boolean create(String path) throws IOException {
        try {
            HostFiles.close(
                    HostFiles.open(path.getBytes(), HostFiles.WRITE | HostFiles.CREATE | HostFiles.EXCLUSIVE, 0666));
            return true;
        } catch (UnixException failure) {
            if (failure.errno() == UnixConstants.EEXIST) return false;
            throw new IOException(failure.errorString());
        }
    }

    public static String[] list(File folder) {
        List<String> names = new ArrayList<>();
        return succeeds(folder, path -> HostFiles.names(path).forEach(name -> names.add(new String(name))))
                ? names.toArray(new String[0]) : null;
    }

    public static boolean makeFolder(File folder) { return succeeds(folder, path -> HostFiles.makeFolder(path, 0777)); }

    public static boolean rename(File from, File to) {
        return succeeds(from, path -> HostFiles.rename(path, to.getPath().getBytes()));
    }

    public static boolean delete(File file) {
        return succeeds(file, path -> HostFiles.remove(path, false))
                || succeeds(file, path -> HostFiles.remove(path, true));
    }

    public static boolean setModified(File file, long millis) {
        long accessed = HostFiles.nanos(status(file), HostFiles.ACCESSED);
        return succeeds(file, path -> HostFiles.setTimes(path, -1, true, accessed, Threads.toNanos(millis, 0)));
    }

    public static boolean setMode(File file, int mode) {
        return succeeds(file, path -> HostFiles.setMode(path, -1, true, mode));
    }

    public static boolean permit(File file, int use, boolean isAllowed, boolean isForOwner) {
        int mode = (int) status(file)[HostFiles.MODE], bits = use * (isForOwner ? 0100 : 0111);
        return setMode(file, isAllowed ? mode | bits : mode & ~bits);
    }

    /** {@code which} is 0 for all bytes, 1 for the free ones, and 2 for those that the user may take. */
    public static long space(File file, int which) {
        try {
            long[] space = HostFiles.space(file.getPath().getBytes());
            return space[0] * space[1 + which];
        } catch (UnixException failure) {
            return 0;
        }
    }
}
