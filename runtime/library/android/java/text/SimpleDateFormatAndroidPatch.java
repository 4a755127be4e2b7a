package java.text;

import java.lang.reflect.Field;
import java.util.Calendar;
import java.util.Locale;
import jdk.internal.core.android.DatePatterns;

/** JDKs differ in the type of the buffer, so {@code subFormat} is here twice. */
@SuppressWarnings("overloads")
abstract class SimpleDateFormatAndroidPatch extends DateFormat {
    private static int[] PATTERN_INDEX_TO_DATE_FORMAT_FIELD;
    private static Field[] PATTERN_INDEX_TO_DATE_FORMAT_FIELD_ID;

    private Locale locale;
    private transient boolean forceStandaloneForm;

    private native char[] compile$(String pattern);
    private native void subFormat$(int index, int count, FieldDelegate listener, StringBuf out, boolean usesSymbols);
    private native void subFormat$(int index, int count, FieldDelegate listener, StringBuffer out, boolean usesSymbols);
    private native int subParseNumericZone$(
            String text, int start, int sign, int count, boolean needsColon, CalendarBuilder result);
    private native int subParse$(String text, int start, int index, int count, boolean obeysCount,
            boolean[] isYearAmbiguous, ParsePosition position, boolean endsAtMinus, CalendarBuilder result);

    private char[] compile(String pattern) {
        char[] compiled = compile$(DatePatterns.forJdk(pattern));
        // A month that is alone in its pattern is still declined.
        forceStandaloneForm = false;
        return compiled;
    }

    private String ownText(int index, int count) {
        return DatePatterns.format(DatePatterns.letter(index), count, calendar, numberFormat, locale);
    }

    private void subFormat(int index, int count, FieldDelegate listener, StringBuf out, boolean usesSymbols) {
        String text = ownText(index, count);
        if (text == null) {
            subFormat$(index, count, listener, out, usesSymbols);
            return;
        }
        int start = out.length();
        Field field = PATTERN_INDEX_TO_DATE_FORMAT_FIELD_ID[index];
        out.append(text);
        listener.formatted(PATTERN_INDEX_TO_DATE_FORMAT_FIELD[index], field, field, start, out.length(), out);
    }

    private void subFormat(int index, int count, FieldDelegate listener, StringBuffer out, boolean usesSymbols) {
        String text = ownText(index, count);
        int start = out.length();
        // The listener's method for this buffer is not in the JDK that compiles this, so the JDK's code tells it.
        subFormat$(index, count, listener, out, usesSymbols);
        if (text != null) out.replace(start, out.length(), text);
    }

    /** The colon in an offset is optional, except for {@code XXX}. */
    private int subParseNumericZone(
            String text, int start, int sign, int count, boolean needsColon, CalendarBuilder result) {
        boolean hasColon = text.startsWith(":", start + 1) || text.startsWith(":", start + 2);
        return subParseNumericZone$(text, start, sign, count, hasColon || count == 3, result);
    }

    private int subParse(String text, int start, int index, int count, boolean obeysCount,
            boolean[] isYearAmbiguous, ParsePosition position, boolean endsAtMinus, CalendarBuilder result) {
        int end = subParse$(text, start, index, count, obeysCount, isYearAmbiguous, position, endsAtMinus, result);
        if (end > start && DatePatterns.letter(index) == 'S') {
            result.set(Calendar.MILLISECOND, DatePatterns.millis(text.substring(start, end).trim(), numberFormat));
        }
        return end;
    }
}
