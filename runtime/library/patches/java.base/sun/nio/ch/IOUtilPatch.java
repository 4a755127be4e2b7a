package sun.nio.ch;

import java.io.FileDescriptor;
import jdk.internal.access.SharedSecrets;

/** The natives that file channels need. */
final class IOUtilPatch {
    static int iovMax() { return 1024; }
    static long writevMax() { return Integer.MAX_VALUE; }
    public static int fdVal(FileDescriptor file) { return SharedSecrets.getJavaIOFileDescriptorAccess().get(file); }

    static void setfdVal(FileDescriptor file, int number) {
        SharedSecrets.getJavaIOFileDescriptorAccess().set(file, number);
    }
}
