package android.util;

/** Android's Base64, which breaks lines by default and passes over foreign characters when it decodes. */
public final class Base64 {
    public static final int DEFAULT = 0;
    public static final int NO_PADDING = 1;
    public static final int NO_WRAP = 2;
    public static final int CRLF = 4;
    public static final int URL_SAFE = 8;
    public static final int NO_CLOSE = 16;

    private static final String COMMON_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    private static final int BYTES_PER_LINE = 57;

    private Base64() {}

    private static String digits(int flags) {
        return (flags & URL_SAFE) != 0 ? COMMON_DIGITS + "-_" : COMMON_DIGITS + "+/";
    }

    public static byte[] encode(byte[] input, int flags) { return encode(input, 0, input.length, flags); }

    public static byte[] encode(byte[] input, int offset, int length, int flags) {
        return encodeToString(input, offset, length, flags).getBytes();
    }

    public static String encodeToString(byte[] input, int flags) { return encodeToString(input, 0, input.length, flags); }

    public static String encodeToString(byte[] input, int offset, int length, int flags) {
        String digits = digits(flags);
        String lineEnd = (flags & NO_WRAP) != 0 ? "" : (flags & CRLF) != 0 ? "\r\n" : "\n";
        StringBuilder text = new StringBuilder();
        for (int done = 0; done < length; ) {
            int count = Math.min(3, length - done);
            int group = 0;
            for (int i = 0; i < count; i++) group |= (input[offset + done++] & 0xff) << (16 - 8 * i);
            for (int i = 0; i <= count; i++) text.append(digits.charAt(group >> (18 - 6 * i) & 63));
            if ((flags & NO_PADDING) == 0) text.append("=".repeat(3 - count));
            if (done % BYTES_PER_LINE == 0 || done == length) text.append(lineEnd);
        }
        return text.toString();
    }

    public static byte[] decode(String input, int flags) { return decode(input.getBytes(), flags); }

    public static byte[] decode(byte[] input, int flags) { return decode(input, 0, input.length, flags); }

    public static byte[] decode(byte[] input, int offset, int length, int flags) {
        String digits = digits(flags);
        byte[] output = new byte[length];
        int written = 0;
        int read = 0;
        int padding = 0;
        int bits = 0;
        for (int i = offset; i < offset + length; i++) {
            int digit = digits.indexOf(input[i] & 0xff);
            if (input[i] == '=') padding++;
            if (digit < 0) continue;
            if (padding > 0) throw malformed();
            bits = bits << 6 | digit;
            int inGroup = read++ % 4;
            if (inGroup > 0) output[written++] = (byte) (bits >> (6 - 2 * inGroup));
        }
        // Padding may be left out, but if it is there it must fill the last group.
        int rest = read % 4;
        if (rest == 1 || padding > 0 && (rest == 0 || rest + padding != 4)) throw malformed();
        byte[] exact = new byte[written];
        System.arraycopy(output, 0, exact, 0, written);
        return exact;
    }

    private static IllegalArgumentException malformed() { return new IllegalArgumentException("bad base-64"); }
}
