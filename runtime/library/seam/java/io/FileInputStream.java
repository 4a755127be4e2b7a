package java.io;

import jdk.internal.core.Refusal;
import jdk.internal.core.StandardInput;

/** Reads standard input. It opens no file of the host, but has two that the JDK looks for in its home. */
public class FileInputStream extends InputStream {
    private final InputStream source;

    public FileInputStream(String path) throws FileNotFoundException {
        byte[] bytes = switch (path) {
            case "/jdk/lib/tzdb.dat" -> timeZones();
            case "/jdk/conf/logging.properties" -> "handlers = java.util.logging.ConsoleHandler".getBytes();
            default -> null;
        };
        if (bytes == null) throw Refusal.of("files: " + path);
        source = new ByteArrayInputStream(bytes);
    }

    public FileInputStream(File file) throws FileNotFoundException { this(file.getPath()); }

    public FileInputStream(FileDescriptor descriptor) {
        if (descriptor != FileDescriptor.in) throw Refusal.of("reading any descriptor but standard input");
        source = new StandardInput();
    }

    private static native byte[] timeZones();

    @Override
    public int read() throws IOException { return source.read(); }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException { return source.read(bytes, offset, length); }

    @Override
    public int available() throws IOException { return source.available(); }
}
