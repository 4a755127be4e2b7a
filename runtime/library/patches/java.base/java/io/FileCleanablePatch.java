package java.io;

import sun.nio.fs.Descriptors;

/** The native. */
final class FileCleanablePatch {
    private static void cleanupClose0(int number, long handle) throws IOException { Descriptors.close(number); }
}
