package java.io;

import jdk.internal.core.Refusal;
import jdk.internal.core.StandardInput;
import jdk.internal.util.StaticProperty;

/** Reads standard input. The only file that it opens is the JDK's table of time zones, for the JDK's own classes. */
public class FileInputStream extends InputStream {
    private final InputStream source;

    public FileInputStream(String path) throws FileNotFoundException {
        boolean isTimeZones = path.equals(StaticProperty.javaHome() + "/lib/tzdb.dat");
        byte[] bytes = isTimeZones ? timeZones() : null;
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
