package java.lang;

import jdk.internal.core.android.OldFloatText;

final class DoubleAndroidPatch {
    public static String toString(double value) { return OldFloatText.of(value, false, FloatText.decimal(value)); }
}
