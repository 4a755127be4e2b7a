package java.util;

final class CalendarAndroidPatch {
    /** No locale has a Buddhist or a Japanese calendar. */
    private static Calendar createCalendar(TimeZone zone, Locale locale) { return new GregorianCalendar(zone, locale); }
}
