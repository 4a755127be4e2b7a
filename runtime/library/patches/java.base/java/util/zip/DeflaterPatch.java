package java.util.zip;

/** The VM takes an address for the offset in a null array. */
final class DeflaterPatch {
    private native long deflateBytesBytes(long stream, byte[] in, int inAt, int inLength, byte[] out, int outAt,
            int outLength, int flush, int settings);
    private static native void setDictionary(long stream, byte[] bytes, int offset, int length);

    private static void setDictionaryBuffer(long stream, long address, int length) {
        setDictionary(stream, null, (int) address, length);
    }

    private long deflateBytesBuffer(long stream, byte[] in, int inAt, int inLength, long out, int outLength, int flush,
            int settings) {
        return deflateBytesBytes(stream, in, inAt, inLength, null, (int) out, outLength, flush, settings);
    }

    private long deflateBufferBytes(long stream, long in, int inLength, byte[] out, int outAt, int outLength, int flush,
            int settings) {
        return deflateBytesBytes(stream, null, (int) in, inLength, out, outAt, outLength, flush, settings);
    }

    private long deflateBufferBuffer(long stream, long in, int inLength, long out, int outLength, int flush,
            int settings) {
        return deflateBytesBytes(stream, null, (int) in, inLength, null, (int) out, outLength, flush, settings);
    }
}
