package android.content.res;

import java.io.InputStream;
import java.util.stream.Stream;
import jdk.internal.core.Refusal;
import jdk.internal.core.android.app.Apk;
import jdk.internal.core.android.app.ResourceTable.Entry;
import jdk.internal.core.android.app.ResourceValue;

/** The app's resources, for the default locale. Styled text comes without its styles. */
public class Resources {
    public static class NotFoundException extends RuntimeException {
        public NotFoundException() {}
        public NotFoundException(String message) { super(message); }
        public NotFoundException(String message, Exception cause) { super(message, cause); }
    }

    private static final Resources APP = new Resources();

    private final AssetManager assets = new AssetManager();

    private Resources() {}

    public static Resources app$() { return APP; }
    public final AssetManager getAssets() { return assets; }

    public CharSequence getText(int id) { return value("String resource", id).asText(); }
    public String getString(int id) { return getText(id).toString(); }
    public String getString(int id, Object... arguments) { return String.format(getString(id), arguments); }
    public int getInteger(int id) { return integer(id); }
    public int getColor(int id) { return integer(id); }
    public boolean getBoolean(int id) { return integer(id) != 0; }

    public String[] getStringArray(int id) {
        return items("String array resource", id).map(ResourceValue::asText).toArray(String[]::new);
    }

    public int[] getIntArray(int id) {
        return items("Int array resource", id).mapToInt(item -> item.isInteger() ? item.data() : 0).toArray();
    }

    public InputStream openRawResource(int id) {
        String path = value("Resource", id).text();
        InputStream in = path == null ? null : Apk.open(path);
        if (in == null) throw notFound("File " + path + " from resource", id);
        return in;
    }

    /** The name may bring its own package and type, as {@code package:type/name}. */
    public int getIdentifier(String name, String type, String packageName) {
        if (name.startsWith("@")) name = name.substring(1);
        int colon = name.indexOf(':'), slash = name.indexOf('/', colon + 1);
        if (colon >= 0) packageName = name.substring(0, colon);
        if (slash >= 0) type = name.substring(colon + 1, slash);
        return Apk.resources().identifier(packageName, type, name.substring(Math.max(colon, slash) + 1));
    }

    public String getResourcePackageName(int id) { return named(id).packageName(); }
    public String getResourceTypeName(int id) { return named(id).type(); }
    public String getResourceEntryName(int id) { return named(id).name(); }

    public String getResourceName(int id) {
        Entry entry = named(id);
        return entry.packageName() + ":" + entry.type() + "/" + entry.name();
    }

    private static Entry named(int id) {
        Entry entry = Apk.resources().any(id);
        if (entry == null) throw notFound("Unable to find resource", id);
        return entry;
    }

    private static ResourceValue value(String kind, int id) {
        Entry entry = Apk.resources().best(id);
        if (entry == null || entry.value() == null) throw notFound(kind, id);
        return Apk.resources().resolve(entry.value());
    }

    private static int integer(int id) {
        ResourceValue value = value("Resource", id);
        if (value.isInteger()) return value.data();
        if (named(id).type().equals("color")) throw Refusal.of("color state lists");
        throw new NotFoundException(String.format("Resource ID #0x%x type #0x%x is not valid", id, value.type()));
    }

    private static Stream<ResourceValue> items(String kind, int id) {
        Entry entry = Apk.resources().best(id);
        if (entry == null || entry.items() == null) throw notFound(kind, id);
        return entry.items().stream().map(Apk.resources()::resolve);
    }

    private static NotFoundException notFound(String kind, int id) {
        return new NotFoundException(kind + " ID #0x" + Integer.toHexString(id));
    }
}
