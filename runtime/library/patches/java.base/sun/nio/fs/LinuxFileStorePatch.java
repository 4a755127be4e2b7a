package sun.nio.fs;

/** Reads no table of the host's mounts. */
final class LinuxFileStorePatch {
    UnixMountEntry findMountEntry() { return NativeRecords.mountAt(
            ((UnixFileStore) (Object) this).file().asByteArray()); }
}
