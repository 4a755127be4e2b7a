package java.util;

/** A program is not told the host's zone. */
final class TimeZonePatch {
    private static String getSystemTimeZoneID(String home) { return "UTC"; }
}
