package jdk.internal.core;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import jdk.internal.core.reflect.Classes;

/** The files in the program's archives and in the JDK's modules. */
public final class Resources {
    private Resources() {}

    public static InputStream open(String path, boolean ofLibrary) {
        byte[] bytes = Classes.resource(path, ofLibrary);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    public static URL locate(String path, boolean ofLibrary) {
        byte[] bytes = Classes.resource(path, ofLibrary);
        try {
            return bytes == null ? null : new URL("resource", "", -1, "/" + path, new Handler(ofLibrary));
        } catch (MalformedURLException impossible) {
            throw new InternalError(impossible);
        }
    }

    private static final class Handler extends URLStreamHandler {
        private final boolean ofLibrary;

        Handler(boolean ofLibrary) { this.ofLibrary = ofLibrary; }

        @Override
        protected URLConnection openConnection(URL location) {
            return new URLConnection(location) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() throws IOException {
                    InputStream stream = open(location.getPath().substring(1), ofLibrary);
                    if (stream == null) throw new FileNotFoundException(location.toString());
                    return stream;
                }
            };
        }
    }
}
