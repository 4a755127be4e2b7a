/** Concatenation of every kind of piece, in Latin-1 and in UTF-16, and the order in which pieces are printed. */
public class Concatenations {
    record Empty() {}

    record Mixed(byte b, char c, long j, float f, double d, boolean z, String s, Object o, int[] none) {}

    static class Noisy {
        static final StringBuilder LOG = new StringBuilder();
        final String text;

        Noisy(String text) { this.text = text; }

        @Override
        public String toString() {
            LOG.append(text);
            return text;
        }
    }

    static String all(byte b, short s, char c, int i, long j, float f, double d, boolean z, String t, Object o) {
        return b + "," + s + c + i + j + "\1" + f + d + "\2" + z + t + o;
    }

    static String pair(String a, String b) { return a + b; }

    static String wide(long j, char c) { return "\u20ac" + j + c; }

    static void show(String text) {
        StringBuilder line = new StringBuilder();
        for (char c : text.toCharArray()) line.append(c >= ' ' && c <= '~' ? String.valueOf(c) : "<" + (int) c + ">");
        // Equal strings must have the same form in memory.
        System.out.println(line + " " + text.equals(new String(text.toCharArray())));
    }

    public static void main(String[] args) {
        long[] numbers = {0, -1, 9, 10, -99, 100, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};
        char[] chars = {'a', 0, 0xff, 0x100, 0xd800};
        String[] texts = {"", null, "\u00e9", "\u4e16\u754c", "plain"};
        for (int k = 0; k < numbers.length; k++) {
            long n = numbers[k];
            String text = texts[k / 2];
            show(all((byte) n, (short) n, chars[k % 5], (int) n, n, k / 4f, -k / 8.0, k % 2 == 0, text, new Noisy(text)));
            show(wide(n, chars[k % 5]));
            show(pair(text, texts[k % 5]));
            show(new Mixed((byte) n, chars[k % 5], n, k, -k, k > 4, text, new Empty(), null).toString());
        }
        Noisy.LOG.setLength(0);
        show("" + new Noisy("a") + new Noisy("b") + new Noisy("c"));
        show(Noisy.LOG.toString());
        System.out.println(pair("same", "") == "same");
    }
}
