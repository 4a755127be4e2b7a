package java.net;

abstract class URI_ParserAndroidPatch {
    private static final long DIGITS_AND_DASH = 0x3ffL << '0' | 1L << '-';
    private static final long LETTERS = 0x3ffffffL << 'A' - 64 | 0x3ffffffL << 'a' - 64;

    private native int scan$(int start, int end, long lowChars, long highChars) throws URISyntaxException;

    /** A label of a host's name may hold underscores. The two masks have a bit for each ASCII char. */
    private int scan(int start, int end, long lowChars, long highChars) throws URISyntaxException {
        boolean isLabel = lowChars == DIGITS_AND_DASH && highChars == LETTERS;
        return scan$(start, end, lowChars, isLabel ? highChars | 1L << '_' - 64 : highChars);
    }
}
