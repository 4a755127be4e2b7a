package java.lang;

import jdk.internal.core.android.OldFloatText;

final class FloatAndroidPatch {
    public static String toString(float value) { return OldFloatText.of(value, true, FloatText.decimal(value)); }
}
