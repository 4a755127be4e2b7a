package java.lang;

import jdk.internal.misc.Raw;

/** Comparing and searching text that is stored as {@link Chars} describes. Callers check the ranges. */
final class TextSearch {
    /** An array's length lies at this offset, and its bytes follow it. */
    private static final int LENGTH_OFFSET = 8;
    private static final int BYTES_OFFSET = 12;
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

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
        int i = 0;
        if ((aCoder | bCoder) == Chars.LATIN1) {
            while (i < length && a[aFrom + i] == b[bFrom + i]) i++;
        } else {
            while (i < length && Chars.get(a, aCoder, aFrom + i) == Chars.get(b, bCoder, bFrom + i)) i++;
        }
        return i;
    }

    static int indexOf(byte[] text, int coder, int from, int end, int codePoint) {
        if (coder != Chars.LATIN1) return wideIndexOf(text, from, end, codePoint);
        if (end - from > 2 * Long.BYTES) from = skipWordsWithout((byte) codePoint, text, from, end);
        for (int i = from; i < end; i++) {
            if ((text[i] & 0xff) == codePoint) return i;
        }
        return -1;
    }

    /** Advances eight bytes at a time, to the first word that holds a byte or that reaches past the end. */
    private static int skipWordsWithout(byte wanted, byte[] text, int from, int end) {
        // The raw reads below must stay in the array, even if a race on a builder has given an end past it.
        int last = Math.clamp(end, 0, text.length) - Long.BYTES;
        long pattern = (wanted & 0xff) * EACH_BYTE;
        for (; from >= 0 && from <= last; from += Long.BYTES) {
            long differences = Raw.getLong(text, BYTES_OFFSET + (long) from) ^ pattern;
            if ((differences - EACH_BYTE & ~differences & EACH_BYTE << 7) != 0) break;
        }
        return from;
    }

    private static int wideIndexOf(byte[] text, int from, int end, int codePoint) {
        if (Character.isSupplementaryCodePoint(codePoint)) {
            return indexOf(text, Chars.UTF16, from, end, Character.toString(codePoint));
        }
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
        char first = wanted.charAt(0);
        for (int limit = end - length + 1; (from = indexOf(text, coder, from, limit, first)) >= 0; from++) {
            if (matches(text, coder, from + 1, wanted.value, wanted.coder, 1, length - 1)) return from;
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
