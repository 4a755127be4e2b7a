package java.io;

import sun.nio.fs.Descriptors;

/** The natives. */
final class FileDescriptorPatch {
    private int fd;

    private static long getHandle(int number) { return -1; }
    private static boolean getAppend(int number) { return false; }

    public void sync() throws SyncFailedException {
        try {
            Descriptors.sync((FileDescriptor) (Object) this);
        } catch (IOException failure) {
            throw new SyncFailedException("sync failed");
        }
    }

    private void close0() throws IOException {
        int number = fd;
        fd = -1;
        Descriptors.close(number);
    }
}
