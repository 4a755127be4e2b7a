package android.net;

import android.os.Parcel;
import android.os.Parcelable;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import jdk.internal.core.Refusal;

/** A URI reference. Any string is one: it is split where RFC 3986 splits, and nothing is checked. */
public class Uri implements Parcelable, Comparable<Uri> {
    public static final Uri EMPTY = parse("");

    private static final String UNRESERVED = "_-!.~'()*";

    private final String text;
    // Each part is encoded, and null if it is absent. An opaque URI has no authority, path or query.
    private final String scheme;
    private final String specific;
    private final String fragment;
    private String authority;
    private String path;
    private String query;

    private Uri(String text) {
        this.text = text;
        int colon = text.indexOf(':'), hash = text.indexOf('#', colon);
        scheme = colon < 0 ? null : text.substring(0, colon);
        specific = text.substring(colon + 1, hash < 0 ? text.length() : hash);
        fragment = hash < 0 ? null : text.substring(hash + 1);
        int mark = specific.indexOf('?'), end = mark < 0 ? specific.length() : mark, start = 0;
        if (mark >= 0) query = specific.substring(mark + 1);
        if (specific.startsWith("//")) {
            for (start = 2; start < end && "/\\".indexOf(specific.charAt(start)) < 0; ) start++;
            authority = specific.substring(2, start);
        }
        if (scheme == null || specific.startsWith("/")) path = specific.substring(start, end);
    }

    public static Uri parse(String uriString) { return new Uri(Objects.requireNonNull(uriString, "uriString")); }
    public static Uri fromFile(File file) { return parse("file://" + encode(file.getAbsolutePath(), "/")); }

    public static Uri withAppendedPath(Uri base, String segment) {
        return base.buildUpon().appendEncodedPath(segment).build();
    }

    public static Uri fromParts(String scheme, String specific, String fragment) {
        return new Builder().scheme(scheme).opaquePart(specific).fragment(fragment).build();
    }

    public boolean isHierarchical() { return path != null; }
    public boolean isOpaque() { return path == null; }
    public boolean isRelative() { return scheme == null; }
    public boolean isAbsolute() { return scheme != null; }
    public String getScheme() { return scheme; }
    public String getEncodedSchemeSpecificPart() { return specific; }
    public String getSchemeSpecificPart() { return decode(specific); }
    public String getEncodedAuthority() { return authority; }
    public String getAuthority() { return decode(authority); }
    public String getEncodedPath() { return path; }
    public String getPath() { return decode(path); }
    public String getEncodedQuery() { return query; }
    public String getQuery() { return decode(query); }
    public String getEncodedFragment() { return fragment; }
    public String getFragment() { return decode(fragment); }
    public String getUserInfo() { return decode(getEncodedUserInfo()); }

    public String getEncodedUserInfo() {
        return authority == null || !authority.contains("@") ? null
                : authority.substring(0, authority.lastIndexOf('@'));
    }

    public String getHost() {
        return authority == null ? null : decode(authority.substring(authority.lastIndexOf('@') + 1, endOfHost()));
    }

    public int getPort() {
        if (authority == null || endOfHost() == authority.length()) return -1;
        try {
            return Integer.parseInt(authority.substring(endOfHost() + 1));
        } catch (NumberFormatException noPort) {
            return -1;
        }
    }

    private int endOfHost() {
        int at = authority.length() - 1;
        while (at >= 0 && authority.charAt(at) >= '0' && authority.charAt(at) <= '9') at--;
        return at >= 0 && authority.charAt(at) == ':' ? at : authority.length();
    }

    public List<String> getPathSegments() {
        List<String> segments = new ArrayList<>();
        for (String segment : (path == null ? "" : path).split("/")) {
            if (!segment.isEmpty()) segments.add(decode(segment));
        }
        return Collections.unmodifiableList(segments);
    }

    public String getLastPathSegment() {
        List<String> segments = getPathSegments();
        return segments.isEmpty() ? null : segments.get(segments.size() - 1);
    }

    /** Each is a name and a value, both encoded. */
    private List<String[]> parameters() {
        if (isOpaque()) throw new UnsupportedOperationException("This isn't a hierarchical URI.");
        List<String[]> found = new ArrayList<>();
        for (String pair : query == null ? new String[0] : query.split("&")) {
            found.add(pair.contains("=") ? pair.split("=", 2) : new String[] {pair, ""});
        }
        return found;
    }

    private Stream<String> values(String key) {
        String name = encode(Objects.requireNonNull(key, "key"));
        return parameters().stream().filter(pair -> pair[0].equals(name)).map(pair -> pair[1]);
    }

    public Set<String> getQueryParameterNames() {
        Set<String> names = new LinkedHashSet<>();
        for (String[] pair : parameters()) names.add(decode(pair[0]));
        return Collections.unmodifiableSet(names);
    }

    public List<String> getQueryParameters(String key) { return values(key).map(Uri::decode).toList(); }

    /** Only this method reads a plus sign as a space. */
    public String getQueryParameter(String key) {
        return values(key).findFirst().map(value -> decode(value.replace('+', ' '))).orElse(null);
    }

    public boolean getBooleanQueryParameter(String key, boolean otherwise) {
        String value = getQueryParameter(key);
        return value == null ? otherwise : !value.equalsIgnoreCase("false") && !value.equals("0");
    }

    public Uri normalizeScheme() {
        return scheme == null ? this : parse(scheme.toLowerCase(Locale.ROOT) + text.substring(scheme.length()));
    }

    public Builder buildUpon() {
        Builder builder = new Builder().scheme(scheme).encodedFragment(fragment);
        if (isOpaque()) return builder.encodedOpaquePart(specific);
        return builder.encodedAuthority(authority).encodedPath(path).encodedQuery(query);
    }

    public static String encode(String text) { return encode(text, null); }

    public static String encode(String text, String allowed) {
        if (text == null) return null;
        StringBuilder encoded = new StringBuilder();
        for (int c : text.codePoints().toArray()) {
            boolean isPlain = c < 0x80 && Character.isLetterOrDigit(c) || UNRESERVED.indexOf(c) >= 0;
            if (isPlain || allowed != null && allowed.indexOf(c) >= 0) {
                encoded.appendCodePoint(c);
                continue;
            }
            for (byte b : Character.toString(c).getBytes(StandardCharsets.UTF_8)) {
                encoded.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
            }
        }
        return encoded.toString();
    }

    public static String decode(String text) {
        if (text == null || !text.contains("%")) return text;
        StringBuilder decoded = new StringBuilder();
        ByteArrayOutputStream run = new ByteArrayOutputStream();
        for (int at = 0; at < text.length(); ) {
            char c = text.charAt(at++);
            int value = 0, digits = 0;
            for (; c == '%' && digits < 2 && at < text.length() && HexFormat.isHexDigit(text.charAt(at)); digits++) {
                value = value << 4 | HexFormat.fromHexDigit(text.charAt(at++));
            }
            if (digits < 2) {
                decoded.append(run.toString(StandardCharsets.UTF_8)).append(c == '%' ? '\ufffd' : c);
                run.reset();
            }
            // Android swallows the character that spoils an escape, and keeps the value so far.
            if (c == '%' && (digits == 2 || at++ < text.length())) run.write(value);
        }
        return decoded.append(run.toString(StandardCharsets.UTF_8)).toString();
    }

    public int describeContents() { return 0; }
    public void writeToParcel(Parcel destination, int flags) { throw Refusal.of("writing a Uri to a Parcel"); }
    public int compareTo(Uri other) { return text.compareTo(other.text); }

    @Override
    public boolean equals(Object other) { return other instanceof Uri that && text.equals(that.text); }

    @Override
    public int hashCode() { return text.hashCode(); }

    @Override
    public String toString() { return text; }

    /** Holds each part encoded. Giving a part of a hierarchical URI drops the opaque one. */
    public static final class Builder {
        private String scheme;
        private String opaque;
        private String authority;
        private String path;
        private String query;
        private String fragment;

        public Builder opaquePart(String part) { return encodedOpaquePart(encode(part)); }
        public Builder authority(String part) { return encodedAuthority(encode(part)); }
        public Builder path(String part) { return encodedPath(encode(part, "/")); }
        public Builder appendPath(String segment) { return appendEncodedPath(encode(segment)); }
        public Builder query(String part) { return encodedQuery(encode(part)); }
        public Builder clearQuery() { return encodedQuery(null); }
        public Builder fragment(String part) { return encodedFragment(encode(part)); }

        public Builder scheme(String part) {
            scheme = part;
            return this;
        }

        public Builder encodedOpaquePart(String part) {
            opaque = part;
            return this;
        }

        public Builder encodedAuthority(String part) {
            authority = part;
            return encodedOpaquePart(null);
        }

        public Builder encodedPath(String part) {
            path = part;
            return encodedOpaquePart(null);
        }

        public Builder encodedQuery(String part) {
            query = part;
            return encodedOpaquePart(null);
        }

        public Builder encodedFragment(String part) {
            fragment = part;
            return this;
        }

        public Builder appendEncodedPath(String segment) {
            return encodedPath((path == null ? "/" : path.endsWith("/") ? path : path + "/") + segment);
        }

        public Builder appendQueryParameter(String key, String value) {
            return encodedQuery((isEmpty(query) ? "" : query + "&") + encode(key) + "=" + encode(value));
        }

        public Uri build() {
            if (opaque != null && scheme == null) {
                throw new UnsupportedOperationException("An opaque URI must have a scheme.");
            }
            StringBuilder text = new StringBuilder(scheme == null ? "" : scheme + ":");
            if (opaque != null) {
                text.append(opaque);
            } else {
                if (authority != null) text.append("//").append(authority);
                if (!isEmpty(path)) text.append(text.isEmpty() || path.startsWith("/") ? "" : "/").append(path);
                if (!isEmpty(query)) text.append('?').append(query);
            }
            return parse(isEmpty(fragment) ? text.toString() : text + "#" + fragment);
        }

        private static boolean isEmpty(String part) { return part == null || part.isEmpty(); }

        @Override
        public String toString() { return build().toString(); }
    }
}
