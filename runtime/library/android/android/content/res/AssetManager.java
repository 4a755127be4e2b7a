package android.content.res;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import jdk.internal.core.android.app.Apk;

/** The files in the APK's {@code assets} folder. */
public final class AssetManager implements AutoCloseable {
    AssetManager() {}

    public InputStream open(String name) throws IOException {
        InputStream in = Apk.open("assets/" + name);
        if (in != null) return in;
        Apk.noteIfAbsent("assets");
        throw new FileNotFoundException(name);
    }

    public InputStream open(String name, int accessMode) throws IOException { return open(name); }

    public String[] list(String folder) throws IOException {
        return Apk.list("assets/" + folder + (folder.isEmpty() || folder.endsWith("/") ? "" : "/"));
    }

    /** The app shares one manager, and nothing of it is kept open. */
    @Override
    public void close() {}
}
