package jdk.internal.core;

import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.Objects;

/** Charset names, as the methods of {@code java.lang} and {@code java.io} take them. */
public final class Charsets {
    private Charsets() {}

    public static boolean isUtf8(String name) {
        return Objects.requireNonNull(name).equalsIgnoreCase("UTF-8") || name.equalsIgnoreCase("UTF8");
    }

    public static boolean isLatin1(String name) { return name.equalsIgnoreCase("ISO-8859-1"); }

    public static boolean isAscii(String name) { return name.equalsIgnoreCase("US-ASCII"); }

    public static Charset named(String name) throws UnsupportedEncodingException {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            throw new UnsupportedEncodingException(name);
        }
    }
}
