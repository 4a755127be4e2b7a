package sun.nio.fs;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Members;

/** Fills the objects that the JDK's own natives would fill, and keeps the folders that are being listed. */
final class NativeRecords {
    private static final String[] STATUS = {
        "st_mode", "st_ino", "st_dev", "st_rdev", "st_nlink", "st_uid", "st_gid", "st_size",
        "st_atime_sec", "st_atime_nsec", "st_mtime_sec", "st_mtime_nsec", "st_ctime_sec", "st_ctime_nsec",
    };
    private static final Declaration[] STATUS_FIELDS = fields(UnixFileAttributes.class, STATUS);

    /** Flags of {@code open}, whose values differ between processors, and ours in the same order. */
    private static final Declaration[] OPEN_FLAGS =
            fields(UnixConstants.class, "O_APPEND", "O_CREAT", "O_EXCL", "O_TRUNC", "O_NOFOLLOW", "O_DSYNC");

    private static final Map<Long, Iterator<byte[]>> LISTINGS = new HashMap<>();
    private static long listingsMade;

    private NativeRecords() {}

    private static Declaration[] fields(Class<?> holder, String... names) {
        Declaration[] fields = new Declaration[names.length];
        for (int i = 0; i < names.length; i++) fields[i] = Members.field(holder, names[i]);
        Classes.initialize(holder);
        return fields;
    }

    private static void fill(Object record, Declaration[] fields, long[] values) {
        for (int i = 0; i < fields.length; i++) {
            fields[i].set(record, fields[i].kind == 'I' ? (Object) (int) values[i] : (Object) values[i]);
        }
    }

    static void fill(UnixFileAttributes attributes, long[] status) { fill(attributes, STATUS_FIELDS, status); }

    static void fill(UnixFileStoreAttributes attributes, long[] space) {
        fill(attributes, fields(UnixFileStoreAttributes.class, "f_frsize", "f_blocks", "f_bfree", "f_bavail"), space);
    }

    /** A program may not know the host's mounts, so each path is one of an unknown kind. */
    static UnixMountEntry mountAt(byte[] path) {
        UnixMountEntry entry = new UnixMountEntry();
        Object[] values = {path, path, "unknown".getBytes(), "rw".getBytes()};
        Declaration[] fields = fields(UnixMountEntry.class, "name", "dir", "fstype", "opts");
        for (int i = 0; i < fields.length; i++) fields[i].set(entry, values[i]);
        return entry;
    }

    static int openFlags(int posix) {
        int flags = (posix & UnixConstants.O_RDWR) != 0 ? HostFiles.READ | HostFiles.WRITE
                : (posix & UnixConstants.O_WRONLY) != 0 ? HostFiles.WRITE : HostFiles.READ;
        for (int i = 0; i < OPEN_FLAGS.length; i++) {
            if ((posix & OPEN_FLAGS[i].getBits(null)) != 0) flags |= HostFiles.APPEND << i;
        }
        return flags;
    }

    static synchronized long startListing(List<byte[]> names) {
        LISTINGS.put(++listingsMade, names.iterator());
        return listingsMade;
    }

    static synchronized byte[] nextName(long listing) {
        Iterator<byte[]> names = LISTINGS.get(listing);
        if (names != null && names.hasNext()) return names.next();
        endListing(listing);
        return null;
    }

    static synchronized void endListing(long listing) { LISTINGS.remove(listing); }
}
