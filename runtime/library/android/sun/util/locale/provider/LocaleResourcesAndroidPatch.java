package sun.util.locale.provider;

import java.util.Calendar;

/** Newer JDKs put a narrow space before AM and PM. Android keeps the plain one for American English. */
abstract class LocaleResourcesAndroidPatch {
    private native String getDateTimePattern$(int timeStyle, int dateStyle, Calendar calendar);
    private native String getJavaTimeDateTimePattern$(int timeStyle, int dateStyle, String calendarType);

    /** In {@code java.text} only a space stands between the date and the time. A negative style leaves one out. */
    public String getDateTimePattern(int timeStyle, int dateStyle, Calendar calendar) {
        if (timeStyle < 0 || dateStyle < 0) return withPlainSpaces(getDateTimePattern$(timeStyle, dateStyle, calendar));
        return getDateTimePattern(-1, dateStyle, calendar) + " " + getDateTimePattern(timeStyle, -1, calendar);
    }

    public String getJavaTimeDateTimePattern(int timeStyle, int dateStyle, String calendarType) {
        return withPlainSpaces(getJavaTimeDateTimePattern$(timeStyle, dateStyle, calendarType));
    }

    private static String withPlainSpaces(String pattern) {
        return pattern == null ? null : pattern.replace('\u202f', ' ');
    }
}
