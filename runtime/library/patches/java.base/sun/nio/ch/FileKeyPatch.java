package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import sun.nio.fs.Descriptors;

/** The native, in its older and its newer form. */
final class FileKeyPatch {
    private long st_dev, st_ino;

    private void init(FileDescriptor file) throws IOException {
        long[] identity = Descriptors.identity(file);
        st_dev = identity[0];
        st_ino = identity[1];
    }

    private static void init(FileDescriptor file, long[] identity) throws IOException {
        System.arraycopy(Descriptors.identity(file), 0, identity, 0, 2);
    }
}
