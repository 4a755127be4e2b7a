package java.lang;

import java.io.PrintStream;
import java.io.PrintWriter;

/** Prints a throwable with its frames, its suppressed throwables and its causes. */
final class TracePrinter {
    /** The throwables printed so far, so that a cycle ends. */
    private record Seen(Throwable thrown, Seen earlier) {}

    /** A {@link PrintStream} or a {@link PrintWriter}; they share no type that has {@code println}. */
    private final Object destination;
    private Seen seen;

    private TracePrinter(Object destination) { this.destination = destination; }

    static void print(Throwable thrown, Object destination) {
        synchronized (destination) {
            new TracePrinter(destination).print(thrown, "", "", new StackTraceElement[0]);
        }
    }

    private void print(Throwable thrown, String indent, String caption, StackTraceElement[] enclosing) {
        for (; thrown != null; thrown = thrown.getCause(), caption = "Caused by: ") {
            if (!isNew(thrown)) {
                println(indent + caption + "[CIRCULAR REFERENCE: " + thrown + "]");
                return;
            }
            StackTraceElement[] frames = thrown.frames();
            int shared = sharedFrames(frames, enclosing);
            println(indent + caption + thrown);
            for (int i = 0; i < frames.length - shared; i++) println(indent + "\tat " + frames[i]);
            if (shared > 0) println(indent + "\t... " + shared + " more");
            for (Throwable suppressed : thrown.getSuppressed()) {
                print(suppressed, indent + "\t", "Suppressed: ", frames);
            }
            enclosing = frames;
        }
    }

    private boolean isNew(Throwable thrown) {
        for (Seen entry = seen; entry != null; entry = entry.earlier) {
            if (entry.thrown == thrown) return false;
        }
        seen = new Seen(thrown, seen);
        return true;
    }

    /** How many of their outermost frames two traces have in common. */
    private static int sharedFrames(StackTraceElement[] a, StackTraceElement[] b) {
        int shared = 0;
        int most = Math.min(a.length, b.length);
        while (shared < most && a[a.length - 1 - shared].equals(b[b.length - 1 - shared])) shared++;
        return shared;
    }

    private void println(Object line) {
        if (destination instanceof PrintStream stream) {
            stream.println(line);
        } else {
            ((PrintWriter) destination).println(line);
        }
    }
}
