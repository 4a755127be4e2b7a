package java.io;

import jdk.internal.core.Refusal;
import jdk.internal.core.StandardOutput;

/** Writes to standard output or standard error, and opens no file. */
public class FileOutputStream extends OutputStream {
    private final OutputStream sink;

    public FileOutputStream(String path) throws FileNotFoundException { throw Refusal.of("files: " + path); }

    public FileOutputStream(String path, boolean append) throws FileNotFoundException { this(path); }

    public FileOutputStream(File file) throws FileNotFoundException { this(file.getPath()); }

    public FileOutputStream(File file, boolean append) throws FileNotFoundException { this(file); }

    public FileOutputStream(FileDescriptor descriptor) {
        if (descriptor.number < 1) throw Refusal.of("writing any descriptor but standard output and standard error");
        sink = new StandardOutput(descriptor.number);
    }

    @Override
    public void write(int value) throws IOException { sink.write(value); }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException { sink.write(bytes, offset, length); }

    @Override
    public void close() throws IOException { sink.close(); }
}
