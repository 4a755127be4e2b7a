package jdk.internal.core.android;

import java.util.List;

/** The text of time zones. */
public final class ZoneText {
    private static final List<String> KNOWN_IN_AMERICA =
            List.of("Alaska", "Atlantic", "Central", "Eastern", "Hawaii-Aleutian", "Mountain", "Pacific");

    private ZoneText() {}

    public static boolean isKnownInAmerica(String longName) {
        return longName.equals("Coordinated Universal Time") || longName.equals("Greenwich Mean Time")
                || KNOWN_IN_AMERICA.contains(longName.replace(" Standard Time", "").replace(" Daylight Time", ""));
    }

    /** Such as {@code +05:30}. */
    public static String offset(int millis, String separator) {
        int minutes = Math.abs(millis / 60_000);
        return (millis <= -60_000 ? "-" : "+") + twoDigits(minutes / 60) + separator + twoDigits(minutes % 60);
    }

    private static String twoDigits(int number) { return (number < 10 ? "0" : "") + number; }
}
