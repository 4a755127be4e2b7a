import java.util.Locale;

// Unicode's properties of Latin-1 and of scripts that no recent release has changed.
public class Characters {
    static int properties(int c) {
        return ("" + Character.getType(c) + Character.getDirectionality(c) + Character.isLetter(c) + Character.isDigit(c)
                + Character.isLowerCase(c) + Character.isUpperCase(c) + Character.isWhitespace(c) + Character.isSpaceChar(c)
                + Character.isMirrored(c) + Character.isAlphabetic(c) + Character.isISOControl(c) + Character.isDefined(c)
                + Character.isJavaIdentifierStart(c) + Character.isJavaIdentifierPart(c) + Character.isIdeographic(c)
                + Character.isUnicodeIdentifierStart(c) + Character.isUnicodeIdentifierPart(c) + Character.digit(c, 16)
                + Character.isIdentifierIgnorable(c) + Character.toLowerCase(c) + Character.toUpperCase(c)
                + Character.toTitleCase(c) + Character.getNumericValue(c)).hashCode();
    }

    public static void main(String[] args) {
        for (int row : new int[] {0, 0x20, 0x40, 0x60, 0x80, 0xa0, 0xc0, 0xe0, 0x1c0, 0x3a0, 0x660, 0x4e00, 0x10400, -32}) {
            int digest = 0;
            for (int c = row; c < row + 32; c++) digest = digest * 31 + properties(c);
            System.out.println(Integer.toHexString(row) + " " + digest);
        }
        Locale turkish = Locale.forLanguageTag("tr");
        for (String text : new String[] {"\u039f\u0394\u039f\u03a3 \u03a3\u0391\u03a3. \u03a3", "Ii\u0130\u0131", "\ufb03\u00ff\u00b5", "\ud801\udc00"}) {
            System.out.println(text.toLowerCase() + " " + text.toUpperCase(Locale.ROOT) + " " + text.toLowerCase(turkish)
                    + " " + text.toUpperCase(turkish) + " " + text.equalsIgnoreCase(text.toLowerCase()));
        }
        System.out.println(Character.UnicodeBlock.of('\u03a3') + " " + Character.UnicodeScript.of(0x4e00));
        System.out.println("a\ud83d\ude00".chars().sum() + " " + "a\ud83d\ude00".codePoints().boxed().toList());
        System.out.println("a\r\n\nb\r".lines().toList() + " " + java.util.List.of(" a  b".split("\\s+|(?=b)")));
    }
}
