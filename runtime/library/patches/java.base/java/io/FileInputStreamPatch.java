package java.io;

import sun.nio.fs.Descriptors;

/** The natives. */
final class FileInputStreamPatch {
    private FileDescriptor fd;

    private void open0(String path)
            throws FileNotFoundException { Descriptors.open(fd, path, Descriptors.FOR_READING); }
    private int read0() throws IOException { return Descriptors.read(fd); }
    private int readBytes(byte[] bytes, int offset, int length)
            throws IOException { return Descriptors.read(fd, bytes, offset, length); }
    private long length0() throws IOException { return Descriptors.length(fd); }
    private long position0() throws IOException { return Descriptors.position(fd); }
    private int available0() throws IOException { return Descriptors.available(fd); }
    private boolean isRegularFile0(FileDescriptor file) throws IOException { return file.valid()
            && Descriptors.isRegular(file); }

    private long skip0(long count) throws IOException {
        if (!Descriptors.isRegular(fd)) return Math.max(0, readBytes(new byte[8192], 0, Math.clamp(count, 0, 8192)));
        Descriptors.seek(fd, count, true);
        return count;
    }
}
