package jdk.internal.core;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import sun.net.www.ParseUtil;

/**
 * The files in the program's inputs. Each archive or folder is a source, with a number. A file in one that is whole on
 * disk has a {@code jar:} or {@code file:} URL. Any other has {@code resource:/N/path}.
 */
public final class Resources {
    private static final int NONE = -1;

    private Resources() {}

    /** The first source after this one that has the file, or {@link #NONE}. */
    private static native int nextSource(String path, int after);

    /** Null if the source has no such file. */
    public static native byte[] read(String path, int source);

    /** The source's path on disk, and the file's name in that if it is an archive. Either may be null. */
    private static native String[] place(String path, int source);

    /** The contents of the first such file, or null. */
    public static byte[] read(String path) { return read(path, nextSource(path, NONE)); }

    public static InputStream open(String path) { return openBeside(path, path); }

    /** A file of the first source that has another. */
    public static InputStream openBeside(String other, String path) {
        byte[] bytes = read(path, nextSource(other, NONE));
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    /** The archive or the folder on disk that has a file, or null. */
    public static String rootOf(String path) { return place(path, nextSource(path, NONE))[0]; }

    public static URL locate(String path) {
        int source = nextSource(path, NONE);
        return source == NONE ? null : locate(path, source);
    }

    public static List<URL> locateAll(String path) {
        List<URL> found = new ArrayList<>();
        for (int source = NONE; (source = nextSource(path, source)) != NONE; ) found.add(locate(path, source));
        return found;
    }

    private static URL locate(String path, int source) {
        String[] place = place(path, source);
        if (place[0] == null) return url("resource:/" + source + "/" + encode(path));
        if (place[1] == null) return url("file:" + encode(place[0] + "/" + path));
        return url("jar:file:" + encode(place[0]) + "!/" + encode(place[1].equals(path + "/") ? path : place[1]));
    }

    public static URL urlOf(String root) { return url("file:" + encode(root) + (new File(root).isDirectory() ? "/" : "")); }

    static String encode(String path) { return ParseUtil.encodePath(path, false); }

    static URL url(String text) {
        try {
            return new URL(text);
        } catch (MalformedURLException impossible) {
            throw new InternalError(impossible);
        }
    }
}
