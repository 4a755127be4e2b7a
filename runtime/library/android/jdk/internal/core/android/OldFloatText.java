package jdk.internal.core.android;

import jdk.internal.math.FloatingDecimal;

/** Android prints floats as Java did before 19, at times with a digit too many. Every JDK still has that code. */
public final class OldFloatText {
    private OldFloatText() {}

    /** The two ways agree where there is no exponent, which saves most calls the JDK's slower code. */
    public static String of(double value, boolean isFloat, String shortest) {
        if (shortest.indexOf('E') < 0) return shortest;
        try {
            return isFloat ? FloatingDecimal.toJavaFormatString((float) value)
                    : FloatingDecimal.toJavaFormatString(value);
        } catch (NoClassDefFoundError noJdk) {
            return shortest;
        }
    }
}
