package jdk.internal.core.android;

import java.text.NumberFormat;
import java.text.ParsePosition;
import java.util.Calendar;
import java.util.Locale;

/** The letters of date patterns that Android reads as Unicode's standard does. */
public final class DatePatterns {
    /** The JDK's numbers for the letters are their places here. */
    private static final String LETTERS = "GyMdkHmsSEDFwWahKzZYuXL";
    private static final int NARROW = 5;

    private DatePatterns() {}

    public static char letter(int index) { return LETTERS.charAt(index); }

    /** Replaces the letters that the JDK lacks: {@code c} is a weekday, and {@code b} and {@code B} print nothing. */
    public static String forJdk(String pattern) {
        StringBuilder result = new StringBuilder();
        boolean isQuoted = false;
        for (char c : pattern.toCharArray()) {
            isQuoted ^= c == '\'';
            if (isQuoted || c != 'b' && c != 'B') result.append(!isQuoted && c == 'c' ? 'E' : c);
        }
        return result.toString();
    }

    /** The text of a letter that is repeated {@code count} times, or null if it is the JDK's. */
    public static String format(char letter, int count, Calendar time, NumberFormat numbers, Locale locale) {
        int style = count == NARROW ? Calendar.NARROW_FORMAT : Calendar.SHORT;
        return switch (letter) {
            case 'S' -> digits((int) (time.get(Calendar.MILLISECOND) / 1000.0 * Math.pow(10, count)), count, numbers);
            case 'Z' -> {
                int offset = time.get(Calendar.ZONE_OFFSET) + time.get(Calendar.DST_OFFSET);
                yield (count == 4 ? "GMT" : "") + ZoneText.offset(offset, count >= 4 ? ":" : "");
            }
            case 'M', 'L' -> count < NARROW ? null
                    : count == NARROW ? time.getDisplayName(Calendar.MONTH, style, locale)
                    : digits(time.get(Calendar.MONTH) + 1, count, numbers);
            case 'E' -> count < NARROW ? null
                    : time.getDisplayName(Calendar.DAY_OF_WEEK, style, locale);
            default -> null;
        };
    }

    private static String digits(int value, int count, NumberFormat numbers) {
        numbers.setMinimumIntegerDigits(count);
        numbers.setMaximumIntegerDigits(count);
        return numbers.format(value);
    }

    /** Reads digits as a fraction of a second: {@code 78} is 780 milliseconds. */
    public static int millis(String fraction, NumberFormat numbers) {
        double digits = numbers.parse(fraction, new ParsePosition(0)).doubleValue();
        return (int) (digits / Math.pow(10, fraction.length()) * 1000);
    }
}
