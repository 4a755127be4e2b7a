package java.lang;

import jdk.internal.core.Bounds;

/**
 * Text stored in bytes, as strings and builders keep it: one byte for each char in Latin-1, or two in little-endian
 * UTF-16. A coder is the shift from a count of chars to a count of bytes.
 */
final class Chars {
    static final byte LATIN1 = 0;
    static final byte UTF16 = 1;
    /** Text of this many bytes goes to a loop of its own, whose profile then tells the compiler to use vectors. */
    static final int LONG = 64;

    private Chars() {}

    static char get(byte[] bytes, int coder, int index) {
        return coder == LATIN1 ? (char) (bytes[index] & 0xff) : getWide(bytes, index);
    }

    static char getWide(byte[] bytes, int index) {
        return (char) (bytes[2 * index] & 0xff | bytes[2 * index + 1] << 8);
    }

    static void put(byte[] bytes, int coder, int index, int c) {
        if (coder == LATIN1) {
            bytes[index] = (byte) c;
        } else {
            putWide(bytes, index, c);
        }
    }

    static void putWide(byte[] bytes, int index, int c) {
        bytes[2 * index] = (byte) c;
        bytes[2 * index + 1] = (byte) (c >> 8);
    }

    /** Makes room for a number of chars. A negative number is a sum that overflowed. */
    static byte[] allocate(int length, int coder) {
        if (length < 0 || length << coder < 0) throw tooLong();
        return new byte[length << coder];
    }

    static OutOfMemoryError tooLong() { return new OutOfMemoryError("Required length exceeds implementation limit"); }

    /** Copies chars. They must fit the destination's coder. */
    static void copy(byte[] source, int sourceCoder, int from, byte[] destination, int coder, int to, int length) {
        if (sourceCoder == coder) {
            System.arraycopy(source, from << coder, destination, to << coder, length << coder);
        } else {
            recode(source, sourceCoder, from, destination, coder, to, length);
        }
    }

    private static void recode(
            byte[] source, int sourceCoder, int from, byte[] destination, int coder, int to, int length) {
        for (int i = 0; i < length; i++) put(destination, coder, to + i, get(source, sourceCoder, from + i));
    }

    static void getChars(byte[] bytes, int coder, int from, char[] destination, int to, int length) {
        if (coder == LATIN1) {
            for (int i = 0; i < length; i++) destination[to + i] = (char) (bytes[from + i] & 0xff);
        } else {
            for (int i = 0; i < length; i++) destination[to + i] = getWide(bytes, from + i);
        }
    }

    /** The hash of Latin-1 text. Four chars at a time wait for only one product of the sum. */
    static int hash(byte[] bytes) {
        if (bytes.length >= LONG) return longHash(bytes);
        int sum = 0, i = 0;
        for (; i < bytes.length - 3; i += 4) {
            int high = 31 * (bytes[i] & 0xff) + (bytes[i + 1] & 0xff);
            int low = 31 * (bytes[i + 2] & 0xff) + (bytes[i + 3] & 0xff);
            sum = 31 * 31 * 31 * 31 * sum + (31 * 31 * high + low);
        }
        for (; i < bytes.length; i++) sum = 31 * sum + (bytes[i] & 0xff);
        return sum;
    }

    private static int longHash(byte[] bytes) {
        int sum = 0;
        for (byte b : bytes) sum = 31 * sum + (b & 0xff);
        return sum;
    }

    static byte[] replace(byte[] bytes, byte old, byte replacement) {
        byte[] result = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) result[i] = bytes[i] == old ? replacement : bytes[i];
        return result;
    }

    static byte[] slice(byte[] bytes, int from, int length) {
        byte[] slice = new byte[length];
        System.arraycopy(bytes, from, slice, 0, length);
        return slice;
    }

    /** The string of some stored chars, in Latin-1 if they allow it. */
    static String toString(byte[] bytes, int coder, int from, int length) {
        return coder == LATIN1 ? new String(slice(bytes, from, length), LATIN1) : wideToString(bytes, from, length);
    }

    private static String wideToString(byte[] bytes, int from, int length) {
        return ownWide(slice(bytes, 2 * from, 2 * length));
    }

    /** Makes a string that keeps these UTF-16 bytes, or a Latin-1 copy if they fit. The caller gives the array up. */
    static String ownWide(byte[] bytes) {
        for (int i = 1; i < bytes.length; i += 2) {
            if (bytes[i] != 0) return new String(bytes, UTF16);
        }
        byte[] narrow = new byte[bytes.length / 2];
        for (int i = 0; i < narrow.length; i++) narrow[i] = bytes[2 * i];
        return new String(narrow, LATIN1);
    }

    static String toString(char[] chars, int from, int length) {
        checkSpan(from, length, chars.length);
        byte[] bytes = new byte[length];
        int all = 0;
        for (int i = 0; i < length; i++) {
            char c = chars[from + i];
            all |= c;
            bytes[i] = (byte) c;
        }
        if (all <= 0xff) return new String(bytes, LATIN1);
        bytes = allocate(length, UTF16);
        for (int i = 0; i < length; i++) putWide(bytes, i, chars[from + i]);
        return ownWide(bytes);
    }

    static void checkIndex(int index, int length) {
        if (index < 0 || index >= length) throw outside(Bounds.index(index, length));
    }

    static void checkRange(int from, int to, int length) {
        if (from < 0 || from > to || to > length) throw outside(Bounds.range(from, to, length));
    }

    static void checkSpan(int from, int size, int length) {
        if ((from | size) < 0 || size > length - from) throw outside(Bounds.span(from, size, length));
    }

    private static StringIndexOutOfBoundsException outside(String message) {
        return new StringIndexOutOfBoundsException(message);
    }
}
