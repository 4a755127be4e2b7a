// String's methods on narrow and wide text, with their faults. It needs no JDK.
public class Strings {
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

    static String list(String[] parts) {
        return parts.length + "[" + String.join("/", parts) + "]";
    }

    static String hex(byte[] bytes) {
        String text = "";
        for (byte b : bytes) text += Integer.toHexString(b & 0xff) + ".";
        return text;
    }

    static String decode(int... values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) values[i];
        String text = "";
        for (char c : new String(bytes).toCharArray()) text += Integer.toHexString(c) + ".";
        return text;
    }

    static void exercise(String s) {
        show(s::length, s::isEmpty, s::hashCode, () -> s.charAt(1), () -> s.charAt(-1), () -> s.codePointAt(2),
                () -> s.codePointBefore(4), () -> s.codePointCount(0, s.length()), () -> s.offsetByCodePoints(0, 3));
        show(() -> s.substring(1), () -> s.substring(0, 2).equals("ab"), () -> s.substring(3, 2), () -> s.substring(99),
                () -> s.concat("\u20ac"), () -> s.repeat(3), () -> s.repeat(0), () -> s.repeat(-1));
        show(() -> s.indexOf('b'), () -> s.indexOf('b', 2), () -> s.indexOf('b', -5), () -> s.indexOf(0x1f600),
                () -> s.indexOf(-1), () -> s.lastIndexOf('b'), () -> s.lastIndexOf(0x1f600), () -> s.lastIndexOf('a', -1),
                () -> s.indexOf("ab", 1), () -> s.indexOf("", 99), () -> s.lastIndexOf(""), () -> s.lastIndexOf("ab", 99),
                () -> s.indexOf("\u20ac"), () -> s.contains("b,"), () -> s.startsWith("", 99), () -> s.endsWith("ab"));
        show(() -> s.compareTo("ab,"), () -> s.compareTo("ab\u20ac"), () -> s.regionMatches(1, "xb", 1, 1),
                () -> s.regionMatches(0, "x", 0, -1), () -> s.contentEquals(new StringBuilder(s)),
                () -> s.equals(new String(s.toCharArray())), () -> s.equals(s + "\0"), () -> s.equals(null));
        show(() -> s.replace('b', '\u20ac'), () -> s.replace('\u20ac', 'e').equals("abe,ab"), () -> s.replace("ab", "x"),
                () -> s.replace("", "").length(), () -> list(s.split(",")), () -> list(s.split(",", -1)),
                () -> list(s.split(",", 2)), () -> list(s.split("\\.")), () -> list(s.split("ab")));
        show(() -> hex(s.getBytes()), () -> hex(s.getBytes("ISO-8859-1")), () -> hex(s.getBytes("US-ASCII")),
                () -> new String(s.getBytes("UTF-8"), "utf-8").equals(s), () -> new String(s.getBytes(), "US-ASCII"));
    }

    public static void main(String[] args) {
        for (String s : new String[] {"", "ab,,cab.d,,", "ab\u00e9,ab", "ab\u20ac,ab", "ab\ud83d\ude00,ab"}) exercise(s);
        for (int length = 0; length < 22; length++) {
            String same = "x".repeat(length);
            System.out.print((same + "a").equals(same + "a") + "," + (same + "a").equals(same + "b") + " ");
        }
        for (int at = 0; at < 40; at++) {
            String haystack = "\u00e8".repeat(at) + "\u00e9" + "\u0001".repeat(39 - at);
            System.out.print(haystack.indexOf(0xe9) + "," + haystack.indexOf(0xe9, 9) + "," + haystack.indexOf(0x1e9) + " ");
        }
        show(() -> "@AZ[`az{".toUpperCase(), () -> "@AZ[`az{".toLowerCase(), () -> "same".toLowerCase() == "same");
        show(() -> "ab".replace("", "-"), () -> hex("\ud800x\udc00".getBytes()), () -> new String(new char[2], 1, 4),
                () -> new String(new int[] {65, 0x1f600}, 0, 2), () -> new String(new byte[] {65, 66}, 1));
        show(() -> decode(0xc0, 0x80), () -> decode(0xe2, 0x82), () -> decode(0xe2, 0x41), () -> decode(0xed, 0xa0, 0x80),
                () -> decode(0xe0, 0x80, 0x80), () -> decode(0xf4, 0x90, 0x80, 0x80), () -> decode(0xf0, 0x9f, 0x98, 0x41),
                () -> decode(0xf8, 0x88), () -> decode(0x80, 0xc3));
        show(() -> "Stra\u00dfe \u00e9".toUpperCase(), () -> "\u00c0B".toLowerCase(), () -> "aB".equalsIgnoreCase("Ab"),
                () -> "a".compareToIgnoreCase("B"), () -> String.CASE_INSENSITIVE_ORDER.compare("b", "A"),
                () -> "xAB".regionMatches(true, 1, "ab", 0, 2));
        show(() -> " \t a \0".trim(), () -> " a b\n".strip(), () -> " \n".isBlank(), () -> "a\r\n  b\n".indent(1),
                () -> "  a\n b".indent(-1), () -> "   a \n\n  b\n  ".stripIndent(), () -> " a\n".stripIndent(),
                () -> "\\t\\101\\477\\s\\\nx".translateEscapes(), () -> "\\q".translateEscapes());
        show(() -> new String("lit").intern() == "lit", () -> String.join(",", "a", null), () -> String.valueOf('\u20ac'));

        // A pair may be printed in two steps.
        System.out.print('\ud83d');
        System.out.println('\ude00');
    }
}
