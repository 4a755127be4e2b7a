package java.util.zip;

/** The VM takes an address for the offset in a null array. */
final class InflaterPatch {
    private native long inflateBytesBytes(long stream, byte[] in, int inAt, int inLength, byte[] out, int outAt,
            int outLength);
    private static native void setDictionary(long stream, byte[] bytes, int offset, int length);

    private static void setDictionaryBuffer(long stream, long address, int length) {
        setDictionary(stream, null, (int) address, length);
    }

    private long inflateBytesBuffer(long stream, byte[] in, int inAt, int inLength, long out, int outLength) {
        return inflateBytesBytes(stream, in, inAt, inLength, null, (int) out, outLength);
    }

    private long inflateBufferBytes(long stream, long in, int inLength, byte[] out, int outAt, int outLength) {
        return inflateBytesBytes(stream, null, (int) in, inLength, out, outAt, outLength);
    }

    private long inflateBufferBuffer(long stream, long in, int inLength, long out, int outLength) {
        return inflateBytesBytes(stream, null, (int) in, inLength, null, (int) out, outLength);
    }
}
