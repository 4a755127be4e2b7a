package java.io;

import sun.nio.fs.Descriptors;

/** The natives. */
final class FileOutputStreamPatch {
    private FileDescriptor fd;

    private void open0(String path, boolean appends) throws FileNotFoundException {
        Descriptors.open(fd, path, appends ? Descriptors.FOR_APPENDING : Descriptors.FOR_REPLACING);
    }

    private void write(int value, boolean appends)
            throws IOException { Descriptors.write(fd, new byte[] {(byte) value}, 0, 1); }
    private void writeBytes(byte[] bytes, int offset, int length, boolean appends)
            throws IOException { Descriptors.write(fd, bytes, offset, length); }
}
