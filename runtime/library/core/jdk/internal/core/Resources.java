package jdk.internal.core;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.ArrayList;
import java.util.List;
import sun.net.www.ParseUtil;

/**
 * The files in the program's inputs and in the JDK's modules. Each archive or folder of the program is a source, with a
 * number. The URL of a file is {@code resource:/path} in the library, and {@code resource://inputN/path} in source N.
 */
public final class Resources {
    /** The source that stands for the JDK. The program's count from 0. */
    private static final int LIBRARY = -1;

    private Resources() {}

    /** The first source after this one that has the file; {@link #LIBRARY} if none has. */
    private static native int nextSource(String path, int after);

    /** Null if the source has no such file. */
    private static native byte[] read(String path, int source);

    public static InputStream open(String path, boolean ofLibrary) {
        int source = ofLibrary ? LIBRARY : nextSource(path, LIBRARY);
        byte[] bytes = source == LIBRARY ? readLibrary(path, ofLibrary) : read(path, source);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    public static URL locate(String path, boolean ofLibrary) {
        int source = ofLibrary ? LIBRARY : nextSource(path, LIBRARY);
        return source == LIBRARY && readLibrary(path, ofLibrary) == null ? null : Handler.locate(path, source);
    }

    public static List<URL> locateAll(String path, boolean ofLibrary) {
        List<URL> found = new ArrayList<>();
        if (readLibrary(path, ofLibrary) != null) found.add(Handler.locate(path, LIBRARY));
        for (int source = LIBRARY; !ofLibrary && (source = nextSource(path, source)) != LIBRARY; ) {
            found.add(Handler.locate(path, source));
        }
        return found;
    }

    /** Of the library's files, the program's loader sees only the classes. */
    private static byte[] readLibrary(String path, boolean ofLibrary) {
        return ofLibrary || path.endsWith(".class") ? read(path, LIBRARY) : null;
    }

    private static final class Handler extends URLStreamHandler {
        private final int source;

        private Handler(int source) { this.source = source; }

        static URL locate(String path, int source) {
            String host = source == LIBRARY ? "" : "input" + source;
            try {
                return new URL("resource", host, -1, "/" + ParseUtil.encodePath(path, false), new Handler(source));
            } catch (MalformedURLException impossible) {
                throw new InternalError(impossible);
            }
        }

        /** The inherited method would look the host up. */
        @Override
        protected boolean equals(URL one, URL other) { return one.toString().equals(other.toString()); }

        @Override
        protected int hashCode(URL location) { return location.toString().hashCode(); }

        @Override
        protected URLConnection openConnection(URL location) { return new Connection(location, source); }
    }

    private static final class Connection extends URLConnection {
        private final int source;

        Connection(URL location, int source) {
            super(location);
            this.source = source;
        }

        @Override
        public void connect() throws IOException { contents(); }

        @Override
        public InputStream getInputStream() throws IOException { return new ByteArrayInputStream(contents()); }

        @Override
        public long getContentLengthLong() {
            try {
                return contents().length;
            } catch (IOException missing) {
                return -1;
            }
        }

        private byte[] contents() throws IOException {
            byte[] bytes = read(ParseUtil.decode(url.getPath().substring(1)), source);
            if (bytes == null) throw new FileNotFoundException(url.toString());
            return bytes;
        }
    }
}
