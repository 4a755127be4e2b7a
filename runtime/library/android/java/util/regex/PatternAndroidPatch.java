package java.util.regex;

import jdk.internal.core.android.IcuPattern;

/** Android's expressions are ICU's. They are rewritten for the JDK's engine. */
abstract class PatternAndroidPatch {
    private String pattern;
    private int flags;
    /** The flags that the JDK's parser works with. */
    private transient int flags0;

    private native void compile$();

    public int flags() { return flags; }

    private void compile() {
        if ((flags & Pattern.CANON_EQ) != 0) throw new IllegalArgumentException("CANON_EQ flag isn't supported");
        if ((flags & Pattern.UNICODE_CHARACTER_CLASS) != 0) {
            throw new IllegalArgumentException("UNICODE_CHARACTER_CLASS flag not supported");
        }
        String given = pattern;
        try {
            if ((flags & Pattern.LITERAL) == 0) pattern = IcuPattern.translate(given, flags);
            flags0 = flags & ~Pattern.COMMENTS | Pattern.UNICODE_CHARACTER_CLASS | Pattern.UNICODE_CASE;
            compile$();
        } catch (PatternSyntaxException wrong) {
            // The JDK's index means nothing once the text has changed.
            throw given.equals(wrong.getPattern()) ? wrong
                    : new PatternSyntaxException(wrong.getDescription(), given, -1);
        } finally {
            pattern = given;
        }
    }
}
