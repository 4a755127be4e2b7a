package java.io;

import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Objects;
import jdk.internal.core.Charsets;
import jdk.internal.core.StandardOutput;

/** A stream that prints values as text, and remembers failures in place of throwing them. */
public class PrintStream extends FilterOutputStream implements Appendable, Closeable {
    private final boolean autoFlush;
    /** Null stands for UTF-8, which needs no JDK. */
    private final Charset charset;
    /** Encodes for other charsets, which may keep state between strings. */
    private Writer encoder;
    /** The first half of a surrogate pair whose second half has not been printed yet, or 0. */
    private char pendingSurrogate;
    private boolean trouble;
    private boolean closing;

    public PrintStream(OutputStream out) { this(false, out, null); }

    public PrintStream(OutputStream out, boolean autoFlush) { this(autoFlush, out, null); }

    public PrintStream(OutputStream out, boolean autoFlush, String encoding) throws UnsupportedEncodingException {
        this(autoFlush, out, Charsets.isUtf8(encoding) ? null : Charsets.named(encoding));
    }

    public PrintStream(OutputStream out, boolean autoFlush, Charset charset) {
        this(autoFlush, out, Charsets.isUtf8(charset.name()) ? null : charset);
    }

    public PrintStream(File file) throws FileNotFoundException { this(new FileOutputStream(file)); }

    public PrintStream(File file, String encoding) throws FileNotFoundException, UnsupportedEncodingException {
        this(new FileOutputStream(file), false, encoding);
    }

    public PrintStream(File file, Charset charset) throws IOException {
        this(new FileOutputStream(file), false, charset);
    }

    public PrintStream(String path) throws FileNotFoundException { this(new File(path)); }

    public PrintStream(String path, String encoding) throws FileNotFoundException, UnsupportedEncodingException {
        this(new File(path), encoding);
    }

    public PrintStream(String path, Charset charset) throws IOException { this(new File(path), charset); }

    private PrintStream(boolean autoFlush, OutputStream out, Charset charset) {
        super(Objects.requireNonNull(out, "Null output stream"));
        this.autoFlush = autoFlush;
        this.charset = charset;
    }

    public Charset charset() { return charset != null ? charset : Charset.forName("UTF-8"); }

    private OutputStream openStream() throws IOException {
        if (out == null) throw new IOException("Stream closed");
        return out;
    }

    @Override
    public synchronized void flush() {
        try {
            openStream().flush();
        } catch (IOException failure) {
            trouble = true;
        }
    }

    @Override
    public synchronized void close() {
        if (closing) return;
        closing = true;
        try {
            if (encoder != null) encoder.close();
            if (pendingSurrogate != 0) write(new byte[] {'?'}, 0, 1);
            flush();
            out.close();
        } catch (IOException failure) {
            trouble = true;
        }
        out = null;
    }

    public boolean checkError() {
        if (out != null) flush();
        try {
            if (out instanceof StandardOutput standard) standard.sync();
        } catch (IOException failure) {
            trouble = true;
        }
        return out instanceof PrintStream inner ? inner.checkError() : trouble;
    }

    protected void setError() { trouble = true; }

    protected void clearError() { trouble = false; }

    @Override
    public synchronized void write(int b) {
        try {
            openStream().write(b);
            if (autoFlush && b == '\n') out.flush();
        } catch (IOException failure) {
            note(failure);
        }
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        try {
            openStream().write(bytes, offset, length);
            if (autoFlush) out.flush();
        } catch (IOException failure) {
            note(failure);
        }
    }

    @Override
    public void write(byte[] bytes) throws IOException { write(bytes, 0, bytes.length); }

    public void writeBytes(byte[] bytes) { write(bytes, 0, bytes.length); }

    private void note(IOException failure) {
        if (failure instanceof InterruptedIOException) {
            Thread.currentThread().interrupt();
        } else {
            trouble = true;
        }
    }

    private synchronized void writeText(String text) {
        try {
            openStream();
            if (charset != null) {
                encode(text);
            } else {
                encodeUtf8(text);
            }
            if (autoFlush && text.indexOf('\n') >= 0) openStream().flush();
        } catch (IOException failure) {
            note(failure);
        }
    }

    private void encodeUtf8(String text) {
        if (pendingSurrogate != 0) text = pendingSurrogate + text;
        int last = text.length() - 1;
        pendingSurrogate = last >= 0 && Character.isHighSurrogate(text.charAt(last)) ? text.charAt(last) : 0;
        byte[] bytes = (pendingSurrogate != 0 ? text.substring(0, last) : text).getBytes();
        if (bytes.length > 0) write(bytes, 0, bytes.length);
    }

    private void encode(String text) throws IOException {
        if (encoder == null) encoder = new OutputStreamWriter(new Unflushed(), charset);
        encoder.write(text);
        encoder.flush();
    }

    /** Leads the encoder's bytes back to this stream, without its flushes and its close. */
    private final class Unflushed extends OutputStream {
        @Override
        public void write(int b) { PrintStream.this.write(b); }

        @Override
        public void write(byte[] bytes, int offset, int length) { PrintStream.this.write(bytes, offset, length); }
    }

    public void print(boolean value) { writeText(String.valueOf(value)); }

    public void print(char value) { writeText(String.valueOf(value)); }

    public void print(int value) { writeText(String.valueOf(value)); }

    public void print(long value) { writeText(String.valueOf(value)); }

    public void print(float value) { writeText(String.valueOf(value)); }

    public void print(double value) { writeText(String.valueOf(value)); }

    public void print(char[] value) { writeText(String.valueOf(value)); }

    public void print(String value) { writeText(String.valueOf(value)); }

    public void print(Object value) { writeText(String.valueOf(value)); }

    // In a subclass, each println goes through the matching print, which may be overridden. Else a line is one write.

    private boolean isSubclass() { return getClass() != PrintStream.class; }

    private void writeLine(String text) { writeText(text.concat("\n")); }

    public void println() { writeText("\n"); }

    public synchronized void println(boolean value) {
        if (isSubclass()) print(value);
        writeLine(isSubclass() ? "" : String.valueOf(value));
    }

    public synchronized void println(char value) {
        if (isSubclass()) print(value);
        writeLine(isSubclass() ? "" : String.valueOf(value));
    }

    public synchronized void println(int value) {
        if (isSubclass()) print(value);
        writeLine(isSubclass() ? "" : String.valueOf(value));
    }

    public synchronized void println(long value) {
        if (isSubclass()) print(value);
        writeLine(isSubclass() ? "" : String.valueOf(value));
    }

    public synchronized void println(float value) {
        if (isSubclass()) print(value);
        writeLine(isSubclass() ? "" : String.valueOf(value));
    }

    public synchronized void println(double value) {
        if (isSubclass()) print(value);
        writeLine(isSubclass() ? "" : String.valueOf(value));
    }

    public synchronized void println(char[] value) {
        if (isSubclass()) print(value);
        writeLine(isSubclass() ? "" : String.valueOf(value));
    }

    public synchronized void println(String value) {
        if (isSubclass()) print(value);
        writeLine(isSubclass() ? "" : String.valueOf(value));
    }

    public void println(Object value) {
        String text = String.valueOf(value);
        synchronized (this) {
            if (isSubclass()) print(text);
            writeLine(isSubclass() ? "" : String.valueOf(text));
        }
    }

    public PrintStream printf(String format, Object... args) { return format(format, args); }

    public PrintStream printf(Locale locale, String format, Object... args) { return format(locale, format, args); }

    public synchronized PrintStream format(String format, Object... args) {
        new java.util.Formatter((Appendable) this).format(format, args);
        return this;
    }

    public synchronized PrintStream format(Locale locale, String format, Object... args) {
        new java.util.Formatter(this, locale).format(format, args);
        return this;
    }

    @Override
    public PrintStream append(CharSequence text) { print(String.valueOf(text)); return this; }

    @Override
    public PrintStream append(CharSequence text, int start, int end) {
        return append((text == null ? "null" : text).subSequence(start, end));
    }

    @Override
    public PrintStream append(char c) { print(c); return this; }
}
