package java.lang;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import jdk.internal.core.Backtrace;

/** Anything that can be thrown. It works with all fields at zero, so the VM can make one with no constructor. */
public class Throwable implements Serializable {
    private transient Object backtrace;
    private String detailMessage;
    /** This object itself while the cause can still be set. */
    private Throwable cause;
    /** Null until it is decoded from the backtrace, or set. */
    private StackTraceElement[] stackTrace;
    /** Null if suppression is off or nothing was suppressed. */
    private Throwable[] suppressed;
    private boolean suppresses;
    private boolean traceIsWritable;

    public Throwable() { this((String) null); }

    public Throwable(String message) {
        begin$(true, true);
        detailMessage = message;
    }

    public Throwable(String message, Throwable cause) { this(message, cause, true, true); }

    public Throwable(Throwable cause) { this(cause == null ? null : cause.toString(), cause); }

    protected Throwable(String message, Throwable cause, boolean suppression, boolean writableStackTrace) {
        begin$(suppression, writableStackTrace);
        detailMessage = message;
        this.cause = cause;
    }

    private void begin$(boolean suppression, boolean writableStackTrace) {
        cause = this;
        suppresses = suppression;
        traceIsWritable = writableStackTrace;
        if (writableStackTrace) fillInStackTrace();
    }

    public String getMessage() { return detailMessage; }

    public String getLocalizedMessage() { return getMessage(); }

    public Throwable getCause() { return cause == this ? null : cause; }

    public synchronized Throwable initCause(Throwable cause) {
        if (this.cause != this) {
            throw new IllegalStateException("Can't overwrite cause with " + Objects.toString(cause, "a null"), this);
        }
        if (cause == this) throw new IllegalArgumentException("Self-causation not permitted", this);
        this.cause = cause;
        return this;
    }

    final void setCause(Throwable cause) { this.cause = cause; }

    @Override
    public String toString() {
        String message = getLocalizedMessage();
        return message == null ? getClass().getName() : getClass().getName() + ": " + message;
    }

    public void printStackTrace() { printStackTrace(System.err); }

    public void printStackTrace(PrintStream stream) { TracePrinter.print(this, stream); }

    public void printStackTrace(PrintWriter writer) { TracePrinter.print(this, writer); }

    public Throwable fillInStackTrace() {
        if (traceIsWritable) {
            backtrace = Backtrace.capture(this);
            stackTrace = null;
        }
        return this;
    }

    public StackTraceElement[] getStackTrace() { return frames().clone(); }

    final synchronized StackTraceElement[] frames() {
        if (stackTrace == null) stackTrace = backtrace == null ? new StackTraceElement[0] : Backtrace.decode(backtrace);
        return stackTrace;
    }

    public synchronized void setStackTrace(StackTraceElement[] frames) {
        StackTraceElement[] copy = frames.clone();
        for (int i = 0; i < copy.length; i++) {
            if (copy[i] == null) throw new NullPointerException("stackTrace[" + i + "]");
        }
        if (traceIsWritable) stackTrace = copy;
    }

    public final synchronized void addSuppressed(Throwable other) {
        if (other == this) throw new IllegalArgumentException("Self-suppression not permitted", other);
        Objects.requireNonNull(other, "Cannot suppress a null exception.");
        if (!suppresses) return;
        Throwable[] longer = new Throwable[suppressed == null ? 1 : suppressed.length + 1];
        if (suppressed != null) System.arraycopy(suppressed, 0, longer, 0, suppressed.length);
        longer[longer.length - 1] = other;
        suppressed = longer;
    }

    public final synchronized Throwable[] getSuppressed() {
        return suppressed == null ? new Throwable[0] : suppressed.clone();
    }

    // The serial form is the JDK's, whose fields ObjectStreamClassPatch lists.

    private void writeObject(ObjectOutputStream out) throws IOException {
        StackTraceElement[] unwritable = {new StackTraceElement("", "", null, Integer.MIN_VALUE)};
        List<Throwable> others = suppressed == null ? Collections.emptyList() : new ArrayList<>(List.of(suppressed));
        ObjectOutputStream.PutField fields = out.putFields();
        fields.put("cause", cause);
        fields.put("detailMessage", detailMessage);
        fields.put("stackTrace", traceIsWritable ? frames() : unwritable);
        fields.put("suppressedExceptions", suppresses ? others : null);
        out.writeFields();
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        ObjectInputStream.GetField fields = in.readFields();
        cause = (Throwable) fields.get("cause", null);
        detailMessage = (String) fields.get("detailMessage", null);
        StackTraceElement[] frames = (StackTraceElement[]) fields.get("stackTrace", null);
        traceIsWritable = frames == null || frames.length != 1 || frames[0].getLineNumber() != Integer.MIN_VALUE;
        if (frames != null) setStackTrace(frames);
        List<?> others = (List<?>) fields.get("suppressedExceptions", null);
        suppresses = others != null;
        for (int i = 0; suppresses && i < others.size(); i++) addSuppressed((Throwable) others.get(i));
    }
}
