package jdk.internal.core.android;

import java.lang.reflect.Method;
import java.util.Locale;

/** The names of Unicode's properties. ICU ignores their case and separators, and needs no prefix for a script. */
final class IcuProperties {
    /** Each general category, with its long name. */
    private static final String CATEGORIES = " L letter Lu uppercaseletter Ll lowercaseletter Lt titlecaseletter"
            + " LC casedletter Lm modifierletter Lo otherletter M mark Mn nonspacingmark Mc spacingmark"
            + " Me enclosingmark N number Nd decimalnumber Nl letternumber No othernumber P punctuation"
            + " Pc connectorpunctuation Pd dashpunctuation Ps openpunctuation Pe closepunctuation"
            + " Pi initialpunctuation Pf finalpunctuation Po otherpunctuation S symbol Sm mathsymbol"
            + " Sc currencysymbol Sk modifiersymbol So othersymbol Z separator Zs spaceseparator Zl lineseparator"
            + " Zp paragraphseparator C other Cc control Cf format Cs surrogate Co privateuse Cn unassigned";

    /** The JDK's name of each other property, with ICU's. */
    private static final String OTHERS = " ASCII ascii all any all all Alnum alnum Alpha alpha Alpha alphabetic"
            + " Blank blank Cntrl cntrl Digit digit Graph graph Lower lower Lower lowercase Print print Punct punct"
            + " Space space Space whitespace Space wspace Upper upper Upper uppercase XDigit xdigit IsWord word"
            + " IsAssigned assigned IsIdeographic ideographic IsIdeographic ideo IsJoin_Control joincontrol";

    private static final String[] NAMES = (CATEGORIES + OTHERS).trim().split(" ");

    private IcuProperties() {}

    /** Null if the JDK has no such property. */
    static String forJdk(String name) {
        if (name.startsWith("java")) return name;
        int equals = name.indexOf('=');
        String key = loose(name.substring(0, Math.max(equals, 0))), value = name.substring(equals + 1).trim();
        return switch (key) {
            case "gc", "generalcategory" -> listed(value);
            case "sc", "script" -> script(value);
            case "blk", "block" -> block(value);
            case "" -> unqualified(value);
            default -> null;
        };
    }

    private static String unqualified(String name) {
        String found = listed(name);
        if (found == null) found = script(name);
        if (found != null) return found;
        if (name.startsWith("In")) return block(name.substring(2));
        return name.startsWith("Is") ? unqualified(name.substring(2)) : null;
    }

    private static String listed(String name) {
        String wanted = loose(name);
        for (int i = 0; i < NAMES.length; i += 2) {
            if (NAMES[i + 1].equals(wanted) || NAMES[i].length() <= 2 && NAMES[i].equalsIgnoreCase(wanted)) {
                return NAMES[i];
            }
        }
        return null;
    }

    private static String script(String name) { return constant("sc=", "UnicodeScript", name.replace(' ', '_')); }

    private static String block(String name) { return constant("blk=", "UnicodeBlock", loose(name)); }

    /** The two classes are the JDK's, so javac does not find them in our {@link Character}. */
    private static String constant(String prefix, String type, String name) {
        try {
            Method forName = Class.forName("java.lang.Character$" + type).getMethod("forName", String.class);
            return prefix + forName.invoke(null, name);
        } catch (ReflectiveOperationException unknown) {
            return null;
        }
    }

    private static String loose(String name) {
        return name.replace("_", "").replace("-", "").replace(" ", "").toLowerCase(Locale.ROOT);
    }
}
