package jdk.internal.core.android.app;

import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import jdk.internal.core.Refusal;
import jdk.internal.core.Resources;

/** The app: the first input that has a manifest. */
public final class Apk {
    private static final String MANIFEST = "AndroidManifest.xml";
    private static final String PACKAGE_PROPERTY = "app.package";

    private static ManifestElement manifest;
    private static ResourceTable resources;

    private Apk() {}

    public static boolean isGiven() { return manifest != null || Resources.read(MANIFEST) != null; }

    /** Notes a gap if no input is an APK, and so a missing file proves nothing. */
    public static void noteIfAbsent(String wanted) {
        if (!isGiven()) Refusal.note(wanted + " without the APK among the inputs");
    }

    public static synchronized ManifestElement manifest() {
        if (manifest != null) return manifest;
        byte[] file = Resources.read(MANIFEST);
        if (file == null) throw Refusal.of("an app's manifest without the APK among the inputs");
        try {
            return manifest = ManifestElement.parse(file);
        } catch (RuntimeException malformed) {
            throw Refusal.of("this app's manifest, which is malformed");
        }
    }

    public static synchronized ResourceTable resources() {
        if (resources != null) return resources;
        byte[] file = Resources.read("resources.arsc");
        if (file == null && !isGiven()) throw Refusal.of("an app's resources without the APK among the inputs");
        return resources = new ResourceTable(file);
    }

    public static String packageName() {
        String name = System.getProperty(PACKAGE_PROPERTY);
        if (name == null && isGiven()) name = manifest().text("package");
        if (name == null) throw Refusal.of("an app with no name; give the APK, or -D" + PACKAGE_PROPERTY + "=NAME");
        return name;
    }

    public static String dataFolder() { return "/data/user/0/" + packageName(); }

    /** Where the program can read the APK. */
    public static String path() {
        String path = Resources.rootOf(MANIFEST);
        if (path == null) throw Refusal.of("the path of an APK that is not among the inputs on disk");
        return path;
    }

    /** Null if there is no such file. */
    public static InputStream open(String name) { return Resources.open(name); }

    /** The names in a folder of the APK, in order. */
    public static String[] list(String folder) throws IOException {
        Set<String> names = new TreeSet<>();
        try (ZipFile zip = new ZipFile(path())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String name = entry.getName();
                if (entry.isDirectory() || !name.startsWith(folder)) continue;
                int slash = name.indexOf('/', folder.length());
                names.add(name.substring(folder.length(), slash < 0 ? name.length() : slash));
            }
        }
        return names.toArray(new String[0]);
    }
}
