package java.lang;

final class IntegerParserAndroidPatch {
    private static native long parse$(String text, int radix, long max, boolean reportsIndex);

    private static long parse(String text, int radix, long max, boolean reportsIndex) {
        if (text == null && max == Integer.MAX_VALUE) throw new NumberFormatException("s == null");
        return parse$(text, radix, max, reportsIndex);
    }
}
