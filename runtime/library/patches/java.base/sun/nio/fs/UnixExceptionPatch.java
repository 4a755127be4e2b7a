package sun.nio.fs;

import java.io.IOException;
import java.nio.file.AccessDeniedException;

/** A path that is not granted fails as one without permission does, with a reason that names the flag. */
final class UnixExceptionPatch {
    private int errno;

    private native IOException translateToIOException$(String file, String other);

    private IOException translateToIOException(String file, String other) {
        if (errno != HostFiles.NOT_READABLE && errno != HostFiles.NOT_WRITABLE) {
            return translateToIOException$(file, other);
        }
        return new AccessDeniedException(file, other, HostFiles.describe(errno));
    }
}
