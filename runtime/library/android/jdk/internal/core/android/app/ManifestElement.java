package jdk.internal.core.android.app;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An element of the compiled manifest. */
public final class ManifestElement {
    // Android knows its own attributes by number, so an obfuscator is free to change their names.
    public static final int LABEL = 0x01010001;
    public static final int ICON = 0x01010002;
    public static final int NAME = 0x01010003;
    public static final int DEBUGGABLE = 0x0101000f;
    public static final int VALUE = 0x01010024;
    public static final int RESOURCE = 0x01010025;
    public static final int MIN_SDK = 0x0101020c;
    public static final int VERSION_CODE = 0x0101021b;
    public static final int VERSION_NAME = 0x0101021c;
    public static final int TARGET_SDK = 0x01010270;
    public static final int ALLOW_BACKUP = 0x01010280;
    public static final int VERSION_CODE_MAJOR = 0x01010576;

    private static final int START = 0x102;
    private static final int END = 0x103;
    private static final int ATTRIBUTE_NUMBERS = 0x180;

    private final String tag;
    private final ManifestElement parent;
    private final List<ManifestElement> children = new ArrayList<>();
    /** By number, or by name for an attribute that has none. */
    private final Map<Object, ResourceValue> attributes = new HashMap<>();

    private ManifestElement(String tag, ManifestElement parent) {
        this.tag = tag;
        this.parent = parent;
    }

    static ManifestElement parse(byte[] file) {
        ManifestElement document = new ManifestElement("", null), open = document;
        StringPool strings = null;
        Chunk numbers = null;
        for (Chunk chunk : Chunk.of(file).children()) {
            switch (chunk.type()) {
                case StringPool.TYPE -> strings = new StringPool(chunk);
                case ATTRIBUTE_NUMBERS -> numbers = chunk;
                case START -> open = open.add(chunk, strings, numbers);
                case END -> open = open == document ? open : open.parent;
                default -> {}
            }
        }
        return document.child("manifest");
    }

    private ManifestElement add(Chunk start, StringPool strings, Chunk numbers) {
        int body = start.body();
        ManifestElement child = new ManifestElement(strings.get(start.i32(body + 4)), this);
        for (int i = 0; i < start.u16(body + 12); i++) {
            int at = body + start.u16(body + 8) + i * start.u16(body + 10), name = start.i32(at + 4);
            boolean isNumbered = numbers != null && name >= 0 && name < (numbers.size() - numbers.body()) / 4;
            Object key = isNumbered ? (Object) numbers.i32(numbers.body() + 4 * name) : strings.get(name);
            child.attributes.putIfAbsent(key, ResourceValue.read(start, at + 12, strings));
        }
        children.add(child);
        return child;
    }

    public List<ManifestElement> children(String tag) {
        List<ManifestElement> found = new ArrayList<>();
        for (ManifestElement child : children) {
            if (tag.equals(child.tag)) found.add(child);
        }
        return found;
    }

    /** The first with this tag, or an empty one. */
    public ManifestElement child(String tag) {
        List<ManifestElement> found = children(tag);
        return found.isEmpty() ? new ManifestElement(tag, this) : found.get(0);
    }

    /** The resource that an attribute refers to, or 0. */
    public int reference(int attribute) {
        ResourceValue value = attributes.get(attribute);
        return value != null && value.type() == ResourceValue.REFERENCE ? value.data() : 0;
    }

    /** With references followed. Null if the attribute is absent. */
    public ResourceValue value(Object attribute) {
        ResourceValue value = attributes.get(attribute);
        return value != null && value.type() == ResourceValue.REFERENCE ? Apk.resources().resolve(value) : value;
    }

    public String text(Object attribute) {
        ResourceValue value = value(attribute);
        return value == null ? null : value.asText();
    }

    public int integer(int attribute, int otherwise) {
        ResourceValue value = value(attribute);
        return value != null && value.isInteger() ? value.data() : otherwise;
    }

    /** The full name of the component's class, or null. */
    public String className() {
        String name = text(NAME);
        if (name == null || name.indexOf('.') > 0) return name;
        return Apk.packageName() + (name.startsWith(".") ? "" : ".") + name;
    }
}
