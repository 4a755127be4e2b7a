package java.io;

import sun.nio.fs.Descriptors;

/** The natives, or the methods around them where their names differ between releases. */
final class RandomAccessFilePatch {
    private FileDescriptor fd;

    private void open0(String path, int mode) throws FileNotFoundException {
        int reads = 1, syncs = 4 | 8;
        Descriptors.open(fd, path, (mode & reads) != 0 ? Descriptors.FOR_READING
                : Descriptors.FOR_UPDATING | ((mode & syncs) != 0 ? Descriptors.SYNC : 0));
    }

    private int read0() throws IOException { return Descriptors.read(fd); }
    private int readBytes(byte[] bytes, int offset, int length)
            throws IOException { return Descriptors.read(fd, bytes, offset, length); }
    private void write0(int value) throws IOException { Descriptors.write(fd, new byte[] {(byte) value}, 0, 1); }
    private void writeBytes(byte[] bytes, int offset, int length)
            throws IOException { Descriptors.write(fd, bytes, offset, length); }
    private void seek0(long position) throws IOException { Descriptors.seek(fd, position, false); }
    public long getFilePointer() throws IOException { return Descriptors.position(fd); }
    public long length() throws IOException { return Descriptors.length(fd); }

    public void setLength(long length) throws IOException {
        Descriptors.setLength(fd, length);
        if (Descriptors.position(fd) > length) Descriptors.seek(fd, length, false);
    }
}
