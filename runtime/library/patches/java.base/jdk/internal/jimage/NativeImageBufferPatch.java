package jdk.internal.jimage;

import java.nio.ByteBuffer;

/** The VM's own mapping of the image is not the guest's to read, so the JDK maps the file again. */
final class NativeImageBufferPatch {
    static ByteBuffer getNativeMap(String path) { return null; }
}
