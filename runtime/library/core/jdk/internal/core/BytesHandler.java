package jdk.internal.core;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import sun.net.www.ParseUtil;

/** Serves URLs of the form {@code scheme:/source/path} with bytes from the VM. */
public abstract class BytesHandler extends URLStreamHandler {
    /** Null if there is no such file. */
    protected abstract byte[] read(String source, String path);

    @Override
    protected URLConnection openConnection(URL location) {
        return new URLConnection(location) {
            private byte[] contents() throws IOException {
                String[] parts = ParseUtil.decode(url.getPath()).split("/", 3);
                byte[] bytes = parts.length == 3 ? read(parts[1], parts[2]) : null;
                if (bytes == null) throw new FileNotFoundException(url.toString());
                return bytes;
            }

            @Override public void connect() throws IOException { contents(); }
            @Override public InputStream getInputStream() throws IOException { return new ByteArrayInputStream(contents()); }

            @Override
            public long getContentLengthLong() {
                try {
                    return contents().length;
                } catch (IOException missing) {
                    return -1;
                }
            }
        };
    }
}
