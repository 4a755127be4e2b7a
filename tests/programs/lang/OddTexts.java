import java.util.Locale;

/** Strings and builders, given sequences that claim odd things, and letters whose case depends on the context. */
public class OddTexts {
    record Claim(int length) implements CharSequence {
        public char charAt(int index) { return (char) ('a' + index); }

        public CharSequence subSequence(int from, int to) { return this; }
    }

    interface Attempt { Object run(); }

    static void show(Attempt attempt) {
        try {
            System.out.println(attempt.run());
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        } catch (RuntimeException | OutOfMemoryError e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) {
        for (int length : new int[] {3, -3, -17, Integer.MIN_VALUE, Integer.MAX_VALUE - 2}) {
            show(() -> new StringBuilder(new Claim(length)));
            show(() -> new StringBuffer(new Claim(length)));
        }
        show(() -> new StringBuilder("[]").insert(1, new Claim(3)));
        show(() -> new StringBuffer("[]").insert(1, new Claim(-3)));
        show(() -> "\ud801\udc00".compareToIgnoreCase("a"));

        show(() -> "a".concat(null));
        show(() -> "a".contains(null));
        show(() -> "a".compareTo(null));
        show(() -> new StringBuilder((String) null));
        show(() -> Integer.valueOf(1).compareTo(null));

        for (String word : "A\u03a3 A\u03a3.B A\u00ad\u03a3 A..\u03a3 A\u03a3--B \u00aa\u03a3".split(" ")) {
            System.out.print(word.toLowerCase().contains("\u03c2") ? "final " : "inner ");
        }
        System.out.println((int) "I".toLowerCase().charAt(0));
        Locale.setDefault(Locale.forLanguageTag("tr"));
        System.out.println((int) "I".toLowerCase().charAt(0) + " " + (int) "i".toUpperCase().charAt(0));
    }
}
