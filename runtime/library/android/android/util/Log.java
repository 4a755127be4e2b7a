package android.util;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Objects;

/** Writes to standard error, in the brief format of logcat. */
public final class Log {
    public static final int VERBOSE = 2;
    public static final int DEBUG = 3;
    public static final int INFO = 4;
    public static final int WARN = 5;
    public static final int ERROR = 6;
    public static final int ASSERT = 7;

    private Log() {}

    public static int v(String tag, String message) { return println(VERBOSE, tag, message); }

    public static int v(String tag, String message, Throwable thrown) { return v(tag, with(message, thrown)); }

    public static int d(String tag, String message) { return println(DEBUG, tag, message); }

    public static int d(String tag, String message, Throwable thrown) { return d(tag, with(message, thrown)); }

    public static int i(String tag, String message) { return println(INFO, tag, message); }

    public static int i(String tag, String message, Throwable thrown) { return i(tag, with(message, thrown)); }

    public static int w(String tag, String message) { return println(WARN, tag, message); }

    public static int w(String tag, String message, Throwable thrown) { return w(tag, with(message, thrown)); }

    public static int w(String tag, Throwable thrown) { return w(tag, getStackTraceString(thrown)); }

    public static int e(String tag, String message) { return println(ERROR, tag, message); }

    public static int e(String tag, String message, Throwable thrown) { return e(tag, with(message, thrown)); }

    public static int wtf(String tag, String message) { return println(ASSERT, tag, message); }

    public static int wtf(String tag, String message, Throwable thrown) { return wtf(tag, with(message, thrown)); }

    public static int wtf(String tag, Throwable thrown) { return wtf(tag, thrown.getMessage(), thrown); }

    /** A device logs {@link #INFO} and above unless it is told otherwise. */
    public static boolean isLoggable(String tag, int priority) { return priority >= INFO; }

    public static int println(int priority, String tag, String message) {
        Objects.requireNonNull(message, "println needs a message");
        char letter = priority < VERBOSE || priority > ASSERT ? '?' : "VDIWEF".charAt(priority - VERBOSE);
        String line = letter + "/" + tag + ": " + message;
        System.err.println(line);
        return line.length();
    }

    public static String getStackTraceString(Throwable thrown) {
        if (thrown == null) return "";
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    private static String with(String message, Throwable thrown) { return message + "\n" + getStackTraceString(thrown); }
}
