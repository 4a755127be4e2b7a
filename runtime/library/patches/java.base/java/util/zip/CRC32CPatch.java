package java.util.zip;

/** The VM uses the processor's instructions. The JDK keeps the complement of the sum. */
final class CRC32CPatch {
    private static int updateBytes(int sum, byte[] bytes, int from, int to) {
        return ~append(~sum, bytes, from, to - from);
    }

    private static int updateDirectByteBuffer(int sum, long address, int from, int to) {
        return ~append(~sum, null, (int) address + from, to - from);
    }

    private static native int append(int sum, byte[] bytes, int offset, int length);
}
