package java.io;

import jdk.internal.core.Refusal;
import jdk.internal.core.StandardInput;

/** Reads standard input. It opens no file of the host, but has two that the JDK looks for in its home. */
public class FileInputStream extends InputStream {
    private static final String LOGGING = """
            handlers = java.util.logging.ConsoleHandler
            .level = INFO
            java.util.logging.ConsoleHandler.level = INFO
            java.util.logging.ConsoleHandler.formatter = java.util.logging.SimpleFormatter
            """;

    /** Null stands for standard input. */
    private final InputStream source;

    public FileInputStream(String path) throws FileNotFoundException {
        byte[] bytes = switch (path) {
            case "/jdk/lib/tzdb.dat" -> timeZones();
            case "/jdk/conf/logging.properties" -> LOGGING.getBytes();
            default -> null;
        };
        if (bytes == null) throw Refusal.of("files: " + path);
        source = new ByteArrayInputStream(bytes);
    }

    public FileInputStream(File file) throws FileNotFoundException { this(file.getPath()); }

    public FileInputStream(FileDescriptor descriptor) {
        if (descriptor != FileDescriptor.in) throw Refusal.of("reading any descriptor but standard input");
        source = null;
    }

    private static native byte[] timeZones();

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return take(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException { return take(bytes, offset, length); }

    private int take(byte[] bytes, int offset, int length) throws IOException {
        return source != null ? source.read(bytes, offset, length) : StandardInput.readUnbuffered(bytes, offset, length);
    }

    @Override
    public int available() throws IOException { return source != null ? source.available() : StandardInput.unreadBytes(); }
}
