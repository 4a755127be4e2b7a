package jdk.internal.perf;

import java.nio.ByteBuffer;

/** No tool reads the counters from outside. */
final class PerfPatch {
    public ByteBuffer createLong(String name, int variability, int units, long value) {
        return ByteBuffer.allocate(Long.BYTES);
    }
}
