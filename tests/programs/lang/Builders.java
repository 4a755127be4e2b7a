// StringBuilder and StringBuffer: growth, widening and editing.
public class Builders {
    interface Case {
        Object run() throws Exception;
    }

    static void show(Case... cases) {
        for (Case each : cases) {
            try {
                System.out.print(each.run() + " | ");
            } catch (Exception e) {
                System.out.print(e + " | ");
            }
        }
        System.out.println("end");
    }

    static StringBuilder abc() {
        return new StringBuilder("abc");
    }

    public static void main(String[] args) {
        show(() -> abc().append(1).append(-20L).append(Long.MIN_VALUE).append(Integer.MIN_VALUE).append(1.5f).append(true),
                () -> abc().append('\u20ac').append(-12).append("x").append(new char[] {'y', 'z'}, 1, 1),
                () -> abc().append((String) null).append((Object) null).append((CharSequence) null, 1, 3),
                () -> abc().append("a\u20acb", 2, 3).toString().equals("abcb"), () -> abc().appendCodePoint(0x1f600));
        show(() -> abc().insert(1, "\u20ac").deleteCharAt(1).toString().equals("abc"), () -> abc().insert(3, 2.5),
                () -> abc().insert(0, "xyz", 1, 2), () -> abc().replace(1, 99, "-"), () -> abc().replace(1, 1, "long text"),
                () -> abc().delete(0, 2), () -> abc().appendCodePoint(0x1f600).append('d').reverse(),
                () -> abc().indexOf("bc"), () -> abc().lastIndexOf("c"), () -> abc().compareTo(new StringBuilder("abd")));
        show(() -> abc().charAt(3), () -> abc().insert(5, "x"), () -> abc().delete(4, 9), () -> abc().deleteCharAt(3),
                () -> abc().substring(2, 9), () -> abc().append("abc", 2, 9), () -> abc().append(new char[1], 2, 9),
                () -> new StringBuilder(-1), () -> abc().appendCodePoint(-1), () -> abc().replace(0, 1, null));

        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 6; i++) System.out.print(text.append(text).append("0123456789").capacity() + " ");
        text.setLength(2);
        text.setLength(4);
        text.setCharAt(2, '\u20ac');
        text.trimToSize();
        show(() -> (int) text.charAt(3), text::capacity, () -> text.substring(0, 3), () -> text.indexOf("4"));

        StringBuffer buffer = new StringBuffer("x").append(7).insert(0, 'c').append(abc()).reverse();
        show(() -> buffer, buffer::length, () -> "cba7xc".contentEquals(buffer), () -> abc().append(buffer));
    }
}
