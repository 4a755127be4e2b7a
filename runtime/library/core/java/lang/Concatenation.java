package java.lang;

/**
 * Joins the pieces of a {@code +} expression, and allocates only their string. Generated code measures each piece, calls
 * {@link #allocate}, and then puts them in, the last one first.
 */
public final class Concatenation {
    /** While measuring, the length so far. Then the index at which the pieces that were put in start. */
    private long at;
    private byte coder;
    private byte[] bytes;

    public static String text(Object object) { return text(String.valueOf(object)); }

    public static String text(String text) { return text == null ? "null" : text; }

    public void measure(String text) {
        at += text.length();
        coder |= text.coder;
    }

    public void measure(char c) {
        at++;
        if (c > 0xff) coder = Chars.UTF16;
    }

    public void measure(long number) { at += IntegerText.decimalLength(number); }

    public void measure(int number) { measure((long) number); }

    public void allocate() {
        if (at > Integer.MAX_VALUE) throw Chars.tooLong();
        bytes = Chars.allocate((int) at, coder);
    }

    public void put(int number) { put((long) number); }

    public void put(String text) {
        int length = text.length();
        at -= length;
        Chars.copy(text.value, text.coder, 0, bytes, coder, (int) at, length);
    }

    public void put(char c) { Chars.put(bytes, coder, (int) --at, c); }

    public void put(long number) {
        if (coder == Chars.LATIN1) {
            at = IntegerText.putDecimal(number, bytes, (int) at);
        } else {
            put(IntegerText.decimal(number));
        }
    }

    public String finish() { return new String(bytes, coder); }
}
