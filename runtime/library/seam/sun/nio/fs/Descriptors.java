package sun.nio.fs;

import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Objects;
import jdk.internal.access.JavaIOFileDescriptorAccess;
import jdk.internal.access.SharedSecrets;
import jdk.internal.core.StandardInput;
import jdk.internal.core.StandardOutput;
import jdk.internal.core.Threads;
import jdk.internal.misc.Unsafe;

/** Open files, as {@code java.io} and the channels use them. The numbers below 3 are the standard streams. */
public final class Descriptors {
    public static final int FOR_READING = HostFiles.READ;
    public static final int FOR_REPLACING = HostFiles.WRITE | HostFiles.CREATE | HostFiles.TRUNCATE;
    public static final int FOR_APPENDING = HostFiles.WRITE | HostFiles.CREATE | HostFiles.APPEND;
    public static final int FOR_UPDATING = HostFiles.READ | HostFiles.WRITE | HostFiles.CREATE;
    public static final int SYNC = HostFiles.SYNC;
    public static final long HERE = HostFiles.HERE;

    private static final JavaIOFileDescriptorAccess ACCESS = SharedSecrets.getJavaIOFileDescriptorAccess();
    private static final int STREAMS = 3;
    private static final long FIRST_BYTE = Unsafe.ARRAY_BYTE_BASE_OFFSET;
    /** What a channel's {@code lock} gives. On the last, its caller asks again. */
    private static final int NOT_LOCKED = -1, LOCKED = 0, TRY_AGAIN = 2;
    private static final int NO_MEMORY = 12;
    private static final int LOCK_PAUSE_MILLIS = 10;

    private Descriptors() {}

    private static IOException plain(UnixException failure) { return new IOException(failure.errorString()); }

    private static int number(FileDescriptor file) throws IOException {
        int number = ACCESS.get(file);
        if (number < 0) throw new IOException("Stream Closed");
        return number;
    }

    public static void open(FileDescriptor file, String path, int flags) throws FileNotFoundException {
        try {
            int number = HostFiles.open(path.getBytes(), flags, 0666);
            if (HostFiles.isFolder(HostFiles.status(null, number, true))) {
                HostFiles.close(number);
                throw new UnixException(UnixConstants.EISDIR);
            }
            ACCESS.set(file, number);
            ACCESS.setAppend(file, flags == FOR_APPENDING);
        } catch (UnixException failure) {
            throw new FileNotFoundException(path + " (" + failure.errorString() + ")");
        }
    }

    public static void close(int number) throws IOException {
        try {
            if (number >= STREAMS) HostFiles.close(number);
            if (number == StandardOutput.OUT || number == StandardOutput.ERR) new StandardOutput(number).sync();
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }

    /** Gives -1 at the end. */
    public static int read(FileDescriptor file, byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length == 0) return 0;
        if (number(file) == 0) return StandardInput.readUnbuffered(bytes, offset, length);
        return read(file, bytes, FIRST_BYTE + offset, length, HERE);
    }

    public static int read(FileDescriptor file) throws IOException {
        byte[] one = new byte[1];
        return read(file, one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    public static int read(FileDescriptor file, Object base, long offset, int length, long position)
            throws IOException {
        try {
            if (number(file) == 0) return readInput(offset, length);
            int count = HostFiles.read(number(file), base, offset, length, position);
            return count == 0 && length > 0 ? -1 : count;
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }

    private static int readInput(long address, int length) throws IOException {
        byte[] bytes = new byte[Math.min(length, 1 << 16)];
        int count = StandardInput.readUnbuffered(bytes, 0, bytes.length);
        Unsafe.getUnsafe().copyMemory(bytes, FIRST_BYTE, null, address, Math.max(count, 0));
        return count;
    }

    public static void write(FileDescriptor file, byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length > 0) write(file, bytes, FIRST_BYTE + offset, length, HERE);
    }

    public static int write(FileDescriptor file, Object base, long offset, int length, long position)
            throws IOException {
        try {
            int number = number(file);
            if (number == StandardOutput.OUT || number == StandardOutput.ERR) {
                byte[] bytes = new byte[length];
                Unsafe.getUnsafe().copyMemory(base, offset, bytes, FIRST_BYTE, length);
                new StandardOutput(number).write(bytes, 0, length);
            } else {
                HostFiles.write(number, base, offset, length, position);
            }
            return length;
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }

    /** Reads or writes the buffers that an array of {@code struct iovec} lists. */
    public static long scatter(FileDescriptor file, long vectors, int count, boolean writes) throws IOException {
        long total = 0;
        for (long at = vectors; at < vectors + 16L * count; at += 16) {
            long address = Unsafe.getUnsafe().getLong(at);
            int length = (int) Unsafe.getUnsafe().getLong(at + 8);
            int done = writes ? write(file, null, address, length, HERE) : read(file, null, address, length, HERE);
            if (done < 0) return total == 0 ? -1 : total;
            total += done;
            if (done < length) break;
        }
        return total;
    }

    public static long seek(FileDescriptor file, long offset, boolean isRelative) throws IOException {
        try {
            if (number(file) < STREAMS) throw new IOException("Illegal seek");
            return HostFiles.seek(number(file), offset, isRelative);
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }

    public static long position(FileDescriptor file) throws IOException { return number(file) < STREAMS ? 0
            : seek(file, 0, true); }

    public static long length(FileDescriptor file) throws IOException {
        try {
            return number(file) < STREAMS ? 0 : HostFiles.status(null, number(file), true)[HostFiles.SIZE];
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }

    public static boolean isRegular(FileDescriptor file) throws IOException {
        try {
            return number(file) >= STREAMS && HostFiles.isRegular(HostFiles.status(null, number(file), true));
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }

    public static long[] identity(FileDescriptor file) throws IOException {
        try {
            long[] status = HostFiles.status(null, number(file), true);
            return new long[] {status[HostFiles.DEVICE], status[HostFiles.INODE]};
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }

    public static int available(FileDescriptor file) throws IOException {
        if (number(file) == 0) return StandardInput.unreadBytes();
        return Math.clamp(length(file) - position(file), 0, Integer.MAX_VALUE);
    }

    public static int setLength(FileDescriptor file, long length) throws IOException {
        try {
            HostFiles.setLength(number(file), length);
            return 0;
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }

    public static int sync(FileDescriptor file) throws IOException {
        try {
            if (number(file) >= STREAMS) HostFiles.sync(number(file)); else close(number(file));
            return 0;
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }

    public static int lock(FileDescriptor file, boolean waits, long start, long length, boolean isShared)
            throws IOException {
        try {
            int kind = isShared ? HostFiles.SHARED : HostFiles.UNSHARED;
            if (HostFiles.lock(number(file), start, length == Long.MAX_VALUE ? 0 : length, kind)) return LOCKED;
            if (waits) Threads.sleep(Threads.toNanos(LOCK_PAUSE_MILLIS, 0));
            return waits ? TRY_AGAIN : NOT_LOCKED;
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }

    public static void unlock(FileDescriptor file, long start, long length) throws IOException {
        try {
            HostFiles.lock(number(file), start, length == Long.MAX_VALUE ? 0 : length, HostFiles.RELEASE);
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }

    /** {@code mode} is 1 for a mapping whose changes reach the file. */
    public static long map(FileDescriptor file, int mode, long offset, long length) throws IOException {
        try {
            return HostFiles.map(number(file), offset, length, mode == 1);
        } catch (UnixException failure) {
            // The channel collects garbage on this error, and tries again.
            if (failure.errno() == NO_MEMORY) throw new OutOfMemoryError("Map failed");
            throw plain(failure);
        }
    }

    public static int unmap(long address) {
        Unsafe.getUnsafe().freeMemory(address);
        return 0;
    }

    public static void syncMapping(long address) throws IOException {
        try {
            HostFiles.syncMapping(address);
        } catch (UnixException failure) {
            throw plain(failure);
        }
    }
}
