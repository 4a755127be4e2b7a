package java.util.zip;

/** The VM takes an address for the offset in a null array. */
final class Adler32Patch {
    private static native int updateBytes(int sum, byte[] bytes, int offset, int length);

    private static int updateByteBuffer(int sum, long address, int offset, int length) {
        return updateBytes(sum, null, (int) address + offset, length);
    }
}
