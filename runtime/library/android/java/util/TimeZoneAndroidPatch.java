package java.util;

import jdk.internal.core.android.ZoneText;

abstract class TimeZoneAndroidPatch {
    private native String getDisplayName$(boolean daylight, int style, Locale locale);

    /**
     * ICU abbreviates only the zones that are well known in a locale. In American English the others show their offset.
     */
    public String getDisplayName(boolean daylight, int style, Locale locale) {
        String name = getDisplayName$(daylight, style, locale);
        boolean isAmerican = locale.equals(Locale.US) || locale.equals(Locale.ENGLISH);
        if (style != TimeZone.SHORT || !isAmerican) return name;
        if (ZoneText.isKnownInAmerica(getDisplayName$(daylight, TimeZone.LONG, locale))) return name;
        TimeZone self = (TimeZone) (Object) this;
        return "GMT" + ZoneText.offset(self.getRawOffset() + (daylight ? self.getDSTSavings() : 0), ":");
    }
}
