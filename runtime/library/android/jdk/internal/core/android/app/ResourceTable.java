package jdk.internal.core.android.app;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.core.Refusal;

/** The contents of {@code resources.arsc}. A resource's number is a byte each for package and type, then an index. */
public final class ResourceTable {
    private static final int PACKAGE = 0x200;
    private static final int VARIANT = 0x201;
    private static final int SPARSE = 1;
    private static final int SHORT_OFFSETS = 2;
    private static final int COMPLEX = 1;
    private static final int COMPACT = 8;
    private static final int MAX_REFERENCES = 20;
    private static final int SYSTEM_PACKAGE = 1;

    /** The resources of one type for one configuration, such as the strings in French. */
    private record Variant(String packageName, String type, StringPool keys, int firstId, Chunk chunk) {
        /** Where the entry with this index starts, or -1. */
        int entry(int index) {
            int count = chunk.i32(12), offsets = chunk.body(), entries = chunk.i32(16), flags = chunk.u8(9);
            if ((flags & SPARSE) != 0) {
                for (int at = offsets; at < offsets + 4 * count; at += 4) {
                    if (chunk.u16(at) == index) return entries + 4 * chunk.u16(at + 2);
                }
                return -1;
            }
            if (index >= count) return -1;
            boolean isShort = (flags & SHORT_OFFSETS) != 0;
            int offset = isShort ? 4 * chunk.u16(offsets + 2 * index) : chunk.i32(offsets + 4 * index);
            return offset == (isShort ? 4 * 0xffff : -1) ? -1 : entries + offset;
        }

        /** One past the highest index. */
        int end() {
            int count = chunk.i32(12);
            return (chunk.u8(9) & SPARSE) != 0 ? chunk.u16(chunk.body() + 4 * (count - 1)) + 1 : count;
        }

        boolean is(int entry, int flag) { return (chunk.u16(entry + 2) & flag) != 0; }
        String key(int entry) { return keys.get(is(entry, COMPACT) ? chunk.u16(entry) : chunk.i32(entry + 4)); }
    }

    /** A resource has a value, or items if it is an array or a style. */
    public record Entry(String packageName, String type, String name, ResourceValue value, List<ResourceValue> items) {}

    private final List<Variant> variants = new ArrayList<>();
    private StringPool strings;

    /** The file is null if the app has none. */
    ResourceTable(byte[] file) {
        for (Chunk chunk : file == null ? List.<Chunk>of() : Chunk.of(file).children()) {
            if (chunk.type() == StringPool.TYPE && strings == null) strings = new StringPool(chunk);
            if (chunk.type() == PACKAGE) addPackage(chunk);
        }
    }

    private void addPackage(Chunk header) {
        StringBuilder name = new StringBuilder();
        for (int at = 12; at < 268 && header.u16(at) != 0; at += 2) name.append((char) header.u16(at));
        List<StringPool> pools = new ArrayList<>();
        for (Chunk chunk : header.children()) {
            if (chunk.type() == StringPool.TYPE) pools.add(new StringPool(chunk));
            if (chunk.type() != VARIANT || chunk.i32(12) == 0) continue;
            int type = chunk.u8(8), firstId = header.i32(8) << 24 | type << 16;
            variants.add(new Variant(name.toString(), pools.get(0).get(type - 1), pools.get(1), firstId, chunk));
        }
    }

    /** The number of a resource, or 0. */
    public int identifier(String packageName, String type, String name) {
        if ("android".equals(packageName)) throw Refusal.of("Android's own resources");
        for (Variant variant : variants) {
            if (!variant.packageName.equals(packageName) || !variant.type.equals(type)) continue;
            for (int index = 0; index < variant.end(); index++) {
                int entry = variant.entry(index);
                if (entry >= 0 && name.equals(variant.key(entry))) return variant.firstId | index;
            }
        }
        return 0;
    }

    /** The resource in any configuration, which is enough to name it. Null if there is none. */
    public Entry any(int id) {
        List<Variant> found = having(id);
        return found.isEmpty() ? null : read(found.get(0), id);
    }

    /** The resource for the default locale and the version of Android. Null if there is none. */
    public Entry best(int id) {
        Variant best = null;
        int bestRank = Qualifiers.UNFIT;
        for (Variant variant : having(id)) {
            int rank = new Qualifiers(variant.chunk).rank();
            if (rank != Qualifiers.UNFIT && new Qualifiers(variant.chunk).describeDevice()) {
                Refusal.note("choosing " + variant.type + "/" + any(id).name + " by a device's screen or network");
                rank = 0;
            }
            if (rank > bestRank) {
                best = variant;
                bestRank = rank;
            }
        }
        return best == null ? null : read(best, id);
    }

    /** Follows references, as far as they lead to plain values. */
    public ResourceValue resolve(ResourceValue value) {
        for (int i = 0; i < MAX_REFERENCES && value.type() == ResourceValue.REFERENCE; i++) {
            if (value.data() == 0) return new ResourceValue(0, 0, null);
            Entry entry = best(value.data());
            if (entry == null || entry.value == null) break;
            value = entry.value;
        }
        return value;
    }

    private List<Variant> having(int id) {
        if (id >>> 24 == SYSTEM_PACKAGE) throw Refusal.of("Android's own resources");
        List<Variant> found = new ArrayList<>();
        for (Variant variant : variants) {
            if (variant.firstId == (id & ~0xffff) && variant.entry(id & 0xffff) >= 0) found.add(variant);
        }
        return found;
    }

    private Entry read(Variant variant, int id) {
        Chunk chunk = variant.chunk;
        int at = variant.entry(id & 0xffff), body = at + chunk.u16(at);
        ResourceValue value = null;
        List<ResourceValue> items = null;
        if (variant.is(at, COMPACT)) {
            value = ResourceValue.of(chunk.u8(at + 3), chunk.i32(at + 4), strings);
        } else if (variant.is(at, COMPLEX)) {
            items = new ArrayList<>();
            for (int i = 0; i < chunk.i32(at + 12); i++) {
                items.add(ResourceValue.read(chunk, body + 12 * i + 4, strings));
            }
        } else {
            value = ResourceValue.read(chunk, body, strings);
        }
        return new Entry(variant.packageName, variant.type, variant.key(at), value, items);
    }
}
