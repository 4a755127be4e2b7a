package java.util.zip;

/** The VM takes an address for the offset in a null array. */
final class CRC32Patch {
    private static native int updateBytes0(int sum, byte[] bytes, int offset, int length);

    private static int updateByteBuffer0(int sum, long address, int offset, int length) {
        return updateBytes0(sum, null, (int) address + offset, length);
    }
}
