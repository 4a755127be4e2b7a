package java.lang;

import jdk.internal.misc.Raw;

/** Comparing and searching text that is stored as {@link Chars} describes. Callers check the ranges. */
final class TextSearch {
    /** An array's length lies at this offset, and its bytes follow it. */
    private static final int LENGTH_OFFSET = 8;
    private static final int BYTES_OFFSET = 12;
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    private static final long EACH_CHAR = 0x0001_0001_0001_0001L;
    /** Text of more chars than this is worked through a word at a time. */
    private static final int SHORT = 16;

    private TextSearch() {}

    /** Compares aligned words. The first includes the length, and the last may include padding, which is zero. */
    static boolean sameBytes(byte[] a, byte[] b) {
        if (a.length != b.length) return false;
        long end = BYTES_OFFSET + (long) a.length;
        for (long offset = LENGTH_OFFSET; offset < end; offset += Long.BYTES) {
            if (Raw.getLong(a, offset) != Raw.getLong(b, offset)) return false;
        }
        return true;
    }

    static int compare(byte[] a, int aCoder, int aLength, byte[] b, int bCoder, int bLength) {
        int common = Math.min(aLength, bLength);
        int index = mismatch(a, aCoder, 0, b, bCoder, 0, common);
        return index < common ? Chars.get(a, aCoder, index) - Chars.get(b, bCoder, index) : aLength - bLength;
    }

    static boolean matches(byte[] a, int aCoder, int aFrom, byte[] b, int bCoder, int bFrom, int length) {
        return mismatch(a, aCoder, aFrom, b, bCoder, bFrom, length) >= length;
    }

    /** How many chars two ranges agree on, from their start. */
    private static int mismatch(byte[] a, int aCoder, int aFrom, byte[] b, int bCoder, int bFrom, int length) {
        int i = length > SHORT ? skipEqualWords(a, aCoder, aFrom, b, bCoder, bFrom, length) : 0;
        if ((aCoder | bCoder) == Chars.LATIN1) {
            while (i < length && a[aFrom + i] == b[bFrom + i]) i++;
        } else {
            while (i < length && Chars.get(a, aCoder, aFrom + i) == Chars.get(b, bCoder, bFrom + i)) i++;
        }
        return i;
    }

    /** How many chars from an index on may be read raw. A race on a builder can give a length past the array's end. */
    private static int readable(byte[] text, int coder, int from, int length) {
        return from < 0 ? 0 : Math.min(length, (text.length >> coder) - from);
    }

    private static long wordAt(byte[] text, int coder, int index) {
        return Raw.getLong(text, BYTES_OFFSET + ((long) index << coder));
    }

    /** Four chars of Latin-1, as UTF-16. */
    private static long widenedAt(byte[] text, int index) {
        long bytes = Raw.getInt(text, BYTES_OFFSET + (long) index) & 0xffff_ffffL;
        long pairs = (bytes | bytes << 16) & 0x0000_ffff_0000_ffffL;
        return (pairs | pairs << 8) & 0xff * EACH_CHAR;
    }

    private static int skipEqualWords(byte[] a, int aCoder, int aFrom, byte[] b, int bCoder, int bFrom, int length) {
        if (aCoder > bCoder) return skipEqualWords(b, bCoder, bFrom, a, aCoder, aFrom, length);
        int step = Long.BYTES >> bCoder, i = 0;
        int last = readable(a, aCoder, aFrom, readable(b, bCoder, bFrom, length)) - step;
        if (aCoder == bCoder) {
            while (i <= last && wordAt(a, aCoder, aFrom + i) == wordAt(b, bCoder, bFrom + i)) i += step;
        } else {
            while (i <= last && widenedAt(a, aFrom + i) == wordAt(b, Chars.UTF16, bFrom + i)) i += step;
        }
        return i;
    }

    /** Advances over the words of a range in which every byte is ASCII, and gives how many bytes they have. */
    static int skipAsciiWords(byte[] bytes, int from, int length) {
        int i = 0, last = readable(bytes, Chars.LATIN1, from, length) - Long.BYTES;
        while (i <= last && (wordAt(bytes, Chars.LATIN1, from + i) & EACH_BYTE << 7) == 0) i += Long.BYTES;
        return i;
    }

    static int indexOf(byte[] text, int coder, int from, int end, int codePoint) {
        if (coder != Chars.LATIN1) return wideIndexOf(text, from, end, codePoint);
        if (end - from > SHORT) from = skipWordsWithout((char) codePoint, 0, (char) codePoint, text, coder, from, end);
        for (int i = from; i < end; i++) {
            if ((text[i] & 0xff) == codePoint) return i;
        }
        return -1;
    }

    /**
     * Advances to the first word that reaches past {@code end}, or that may hold {@code first} with {@code last} at
     * {@code distance} chars after it.
     */
    private static int skipWordsWithout(char first, int distance, char last, byte[] text, int coder, int from, int end) {
        long ones = coder == Chars.LATIN1 ? EACH_BYTE : EACH_CHAR, tops = ones << (8 << coder) - 1;
        int step = Long.BYTES >> coder, mask = (1 << (8 << coder)) - 1;
        int limit = from + readable(text, coder, from, end - from + distance) - distance - step;
        long firsts = (first & mask) * ones, lasts = (last & mask) * ones;
        for (; from <= limit; from += step) {
            long differences = wordAt(text, coder, from) ^ firsts | wordAt(text, coder, from + distance) ^ lasts;
            // Subtracting one borrows from the top bit only of a lane that is zero, or of one above such a lane.
            if ((differences - ones & ~differences & tops) != 0) break;
        }
        return from;
    }

    private static int wideIndexOf(byte[] text, int from, int end, int codePoint) {
        if (Character.isSupplementaryCodePoint(codePoint)) {
            return indexOf(text, Chars.UTF16, from, end, Character.toString(codePoint));
        }
        char wanted = (char) codePoint;
        if (end - from > SHORT) from = skipWordsWithout(wanted, 0, wanted, text, Chars.UTF16, from, end);
        for (int i = from; i < end; i++) {
            if (Chars.getWide(text, i) == codePoint) return i;
        }
        return -1;
    }

    /** Searches from an index that may lie outside the text, up to the text's end. */
    static int indexOf(byte[] text, int coder, int from, int end, String wanted) {
        int length = wanted.length();
        from = Math.max(0, Math.min(from, end));
        if (length == 0) return from;
        char first = wanted.charAt(0), last = wanted.charAt(length - 1);
        for (int limit = end - length + 1; from < limit; ) {
            if (limit - from > SHORT) from = skipWordsWithout(first, length - 1, last, text, coder, from, limit);
            for (int stop = from + Math.min(limit - from, Long.BYTES); from < stop; from++) {
                if (Chars.get(text, coder, from) != first) continue;
                if (matches(text, coder, from + 1, wanted.value, wanted.coder, 1, length - 1)) return from;
            }
        }
        return -1;
    }

    static int lastIndexOf(byte[] text, int coder, int from, int end, String wanted) {
        int length = wanted.length();
        for (int i = Math.min(from, end - length); i >= 0; i--) {
            if (matches(text, coder, i, wanted.value, wanted.coder, 0, length)) return i;
        }
        return -1;
    }
}
