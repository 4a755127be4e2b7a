package dalvik.system;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.zip.ZipFile;

/** Loads classes from DEX files, and from archives of them. */
public class BaseDexClassLoader extends ClassLoader {
    private final List<File> files = new ArrayList<>();
    private final List<String> descriptions = new ArrayList<>();
    /** As on Android, a file that cannot be read is no error until a class is missing. */
    private final List<IOException> failures = new ArrayList<>();

    public BaseDexClassLoader(String dexPath, File optimizedDirectory, String libraryPath, ClassLoader parent) {
        super(parent);
        for (String path : Objects.requireNonNull(dexPath, "dexPath == null").split(":")) {
            File file = new File(path);
            if (!file.isFile()) continue;
            files.add(file);
            try (InputStream in = new FileInputStream(file)) {
                add((path.endsWith(".dex") ? "dex" : "zip") + " file \"" + path + "\"", path, in.readAllBytes());
            } catch (IOException unreadable) {
                failures.add(unreadable);
            }
        }
    }

    BaseDexClassLoader(ByteBuffer[] buffers, ClassLoader parent) {
        super(parent);
        for (ByteBuffer buffer : buffers) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            add("dex file \"InMemoryDexFile\"", "InMemoryDexFile", bytes);
        }
    }

    private void add(String description, String name, byte[] bytes) {
        String failure = namespace$().addDex(name, bytes);
        if (failure == null) descriptions.add(description);
        else failures.add(new IOException(failure));
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Class<?> found = namespace$().fromDex(name);
        if (found != null) return found;
        var missing = new ClassNotFoundException("Didn't find class \"" + name + "\" on path: " + pathList());
        for (IOException failure : failures) missing.addSuppressed(failure);
        throw missing;
    }

    @Override
    protected URL findResource(String name) {
        Enumeration<URL> found = findResources(name);
        return found.hasMoreElements() ? found.nextElement() : null;
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        List<URL> found = new ArrayList<>();
        for (File file : files) {
            try (ZipFile zip = new ZipFile(file)) {
                if (zip.getEntry(name) != null) found.add(new URL("jar:" + file.toURI() + "!/" + name));
            } catch (IOException noArchive) {
                // A plain DEX file has no resources.
            }
        }
        return Collections.enumeration(found);
    }

    private String pathList() { return "DexPathList[" + descriptions + ",nativeLibraryDirectories=[]]"; }

    @Override
    public String toString() { return getClass().getName() + "[" + pathList() + "]"; }
}
