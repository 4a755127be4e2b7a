package java.lang;

import java.util.Locale;

/** The names of characters. One that the JDK's table does not list is named by its block and its number. */
final class UnicodeNames {
    private UnicodeNames() {}

    static String of(int c) {
        if (!Character.isValidCodePoint(c)) {
            throw new IllegalArgumentException(String.format("Not a valid Unicode code point: 0x%X", c));
        }
        String listed = CharacterName.getInstance().getName(c);
        if (listed != null || Character.getType(c) == Character.UNASSIGNED) return listed;
        return block(c).replace('_', ' ') + " " + Integer.toHexString(c).toUpperCase(Locale.ROOT);
    }

    static int find(String name) {
        String wanted = name.trim().toUpperCase(Locale.ROOT);
        int listed = CharacterName.getInstance().getCodePoint(wanted);
        if (listed >= 0) return listed;
        String digits = wanted.substring(wanted.lastIndexOf(' ') + 1);
        int c = digits.matches("[0-9A-F]{1,6}") ? Integer.parseInt(digits, 16) : -1;
        if (Character.isValidCodePoint(c) && wanted.equals(of(c))) return c;
        throw new IllegalArgumentException("Unrecognized character name :" + wanted);
    }

    /** The class of blocks is the JDK's, so javac does not find it in our {@link Character}. */
    private static String block(int c) {
        try {
            return Class.forName("java.lang.Character$UnicodeBlock").getMethod("of", int.class).invoke(null, c).toString();
        } catch (ReflectiveOperationException impossible) {
            throw new InternalError(impossible);
        }
    }
}
