package sun.nio.cs;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CoderResult;

/** ICU's decoder replaces each byte of an encoded surrogate. */
abstract class UTF_8_DecoderAndroidPatch {
    private native CoderResult decodeLoop$(ByteBuffer source, CharBuffer destination);

    protected CoderResult decodeLoop(ByteBuffer source, CharBuffer destination) {
        CoderResult result = decodeLoop$(source, destination);
        int at = source.position();
        boolean isAtSurrogate = !result.isOverflow() && source.remaining() > 1
                && source.get(at) == (byte) 0xed && (source.get(at + 1) & 0xe0) == 0xa0;
        return isAtSurrogate ? CoderResult.malformedForLength(1) : result;
    }
}
