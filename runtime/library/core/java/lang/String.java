package java.lang;

import static java.lang.Chars.LATIN1;
import static java.lang.Chars.UTF16;

import java.io.Serializable;
import java.io.UnsupportedEncodingException;
import java.lang.constant.Constable;
import java.lang.constant.ConstantDesc;
import java.lang.invoke.MethodHandles;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.Formatter;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.internal.core.DefaultLocale;

/** Immutable text. It is stored in Latin-1 whenever it fits, so equal strings have equal bytes. */
public final class String implements Serializable, Comparable<String>, CharSequence, Constable, ConstantDesc {
    public static final Comparator<String> CASE_INSENSITIVE_ORDER = new CaseInsensitiveComparator();

    final byte[] value;
    final byte coder;
    /** Zero until it is computed. */
    private int hash;

    /** Keeps the array without copying it, so the caller must not change it. */
    String(byte[] value, byte coder) {
        this.value = value;
        this.coder = coder;
    }

    public String() { this(""); }

    public String(String original) { this(original.value, original.coder); }

    public String(StringBuffer buffer) { this(buffer.toString()); }

    public String(StringBuilder builder) { this(builder.toString()); }

    public String(char[] value) { this(value, 0, value.length); }

    public String(char[] chars, int offset, int count) { this(Chars.toString(chars, offset, count)); }

    public String(int[] codePoints, int offset, int count) {
        this(TextCodec.fromCodePoints(codePoints, offset, count));
    }

    public String(byte[] lowBytes, int highByte) { this(lowBytes, highByte, 0, lowBytes.length); }

    public String(byte[] lowBytes, int highByte, int offset, int count) {
        this(TextCodec.fromLowBytes(lowBytes, highByte, offset, count));
    }

    public String(byte[] bytes) { this(bytes, 0, bytes.length); }

    public String(byte[] bytes, int offset, int length) { this(Utf8.decode(bytes, offset, length)); }

    public String(byte[] bytes, Charset charset) { this(bytes, 0, bytes.length, charset); }

    public String(byte[] bytes, int offset, int length, Charset charset) {
        this(TextCodec.decode(bytes, offset, length, charset));
    }

    public String(byte[] bytes, String charset) throws UnsupportedEncodingException {
        this(bytes, 0, bytes.length, charset);
    }

    public String(byte[] bytes, int offset, int length, String charset) throws UnsupportedEncodingException {
        this(TextCodec.decode(bytes, offset, length, charset));
    }

    // Reading

    @Override
    public int length() { return value.length >> coder; }

    @Override
    public boolean isEmpty() { return value.length == 0; }

    @Override
    public char charAt(int index) {
        byte[] bytes = value;
        return coder == LATIN1 && index >= 0 && index < bytes.length ? (char) (bytes[index] & 0xff) : wideCharAt(index);
    }

    private char wideCharAt(int index) {
        Chars.checkIndex(index, length());
        return Chars.getWide(value, index);
    }

    public int codePointAt(int index) { return Character.codePointAt(this, index); }

    public int codePointBefore(int index) { return Character.codePointBefore(this, index); }

    public int codePointCount(int begin, int end) { return Character.codePointCount(this, begin, end); }

    public int offsetByCodePoints(int index, int offset) { return Character.offsetByCodePoints(this, index, offset); }

    @Override
    public void getChars(int begin, int end, char[] destination, int at) {
        Chars.checkRange(begin, end, length());
        Chars.checkSpan(at, end - begin, destination.length);
        Chars.getChars(value, coder, begin, destination, at, end - begin);
    }

    public char[] toCharArray() {
        char[] chars = new char[length()];
        Chars.getChars(value, coder, 0, chars, 0, chars.length);
        return chars;
    }

    public void getBytes(int begin, int end, byte[] lowBytes, int at) {
        Chars.checkRange(begin, end, length());
        Chars.checkSpan(at, end - begin, lowBytes.length);
        Chars.copy(value, coder, begin, lowBytes, LATIN1, at, end - begin);
    }

    public byte[] getBytes() { return Utf8.encode(this); }

    public byte[] getBytes(Charset charset) { return TextCodec.encode(this, charset); }

    public byte[] getBytes(String charset) throws UnsupportedEncodingException {
        return TextCodec.encode(this, charset);
    }

    // Comparing

    @Override
    public boolean equals(Object other) {
        return this == other
                || other instanceof String text && coder == text.coder && TextSearch.sameBytes(value, text.value);
    }

    @Override
    public int hashCode() {
        int known = hash;
        return known != 0 ? known : computeHash();
    }

    private int computeHash() {
        int sum = 0;
        if (coder == LATIN1) {
            sum = Chars.hash(value);
        } else {
            for (int i = 0; i < length(); i++) sum = 31 * sum + Chars.getWide(value, i);
        }
        return hash = sum;
    }

    public boolean contentEquals(StringBuffer buffer) { return equals(buffer.toString()); }

    public boolean contentEquals(CharSequence text) {
        return length() == text.length() && CharSequence.compare(this, text) == 0;
    }

    public boolean equalsIgnoreCase(String other) {
        return other != null && length() == other.length() && (equals(other) || compareToIgnoreCase(other) == 0);
    }

    @Override
    public int compareTo(String anotherString) {
        return TextSearch.compare(value, coder, length(), anotherString.value, anotherString.coder, anotherString.length());
    }

    public int compareToIgnoreCase(String other) { return TextCase.compare(this, other); }

    private static final class CaseInsensitiveComparator implements Comparator<String>, Serializable {
        @Override
        public int compare(String a, String b) { return a.compareToIgnoreCase(b); }
    }

    public boolean regionMatches(int offset, String other, int otherOffset, int length) {
        return hasRegion(offset, length) && other.hasRegion(otherOffset, length)
                && TextSearch.matches(value, coder, offset, other.value, other.coder, otherOffset, length);
    }

    public boolean regionMatches(boolean ignoreCase, int offset, String other, int otherOffset, int length) {
        if (!ignoreCase || length <= 0) return regionMatches(offset, other, otherOffset, length);
        return hasRegion(offset, length) && other.hasRegion(otherOffset, length)
                && substring(offset, offset + length)
                        .equalsIgnoreCase(other.substring(otherOffset, otherOffset + length));
    }

    private boolean hasRegion(int offset, int length) { return offset >= 0 && length <= length() - offset; }

    public boolean startsWith(String prefix) { return startsWith(prefix, 0); }

    public boolean startsWith(String prefix, int offset) { return regionMatches(offset, prefix, 0, prefix.length()); }

    public boolean endsWith(String suffix) { return startsWith(suffix, length() - suffix.length()); }

    // Searching

    public boolean contains(CharSequence s) { return indexOf(s.toString()) >= 0; }

    public int indexOf(int codePoint) { return TextSearch.indexOf(value, coder, 0, length(), codePoint); }

    public int indexOf(int codePoint, int from) {
        return TextSearch.indexOf(value, coder, Math.max(from, 0), length(), codePoint);
    }

    public int indexOf(int codePoint, int begin, int end) {
        Chars.checkRange(begin, end, length());
        return TextSearch.indexOf(value, coder, begin, end, codePoint);
    }

    public int indexOf(String wanted) { return indexOf(wanted, 0); }

    public int indexOf(String wanted, int from) { return TextSearch.indexOf(value, coder, from, length(), wanted); }

    public int indexOf(String wanted, int begin, int end) {
        Chars.checkRange(begin, end, length());
        return TextSearch.indexOf(value, coder, begin, end, wanted);
    }

    public int lastIndexOf(int codePoint) { return lastIndexOf(codePoint, length()); }

    public int lastIndexOf(int codePoint, int from) {
        if (Character.isSupplementaryCodePoint(codePoint)) return lastIndexOf(Character.toString(codePoint), from);
        for (int i = Math.min(from, length() - 1); i >= 0; i--) {
            if (Chars.get(value, coder, i) == codePoint) return i;
        }
        return -1;
    }

    public int lastIndexOf(String wanted) { return lastIndexOf(wanted, length()); }

    public int lastIndexOf(String wanted, int from) {
        return TextSearch.lastIndexOf(value, coder, from, length(), wanted);
    }

    // Cutting and joining

    public String substring(int begin) { return substring(begin, length()); }

    public String substring(int begin, int end) {
        int length = length();
        Chars.checkRange(begin, end, length);
        if (end - begin == length) return this;
        return begin == end ? "" : Chars.toString(value, coder, begin, end - begin);
    }

    @Override
    public CharSequence subSequence(int begin, int end) { return substring(begin, end); }

    public String concat(String str) {
        if (str.isEmpty()) return this;
        byte joint = (byte) (coder | str.coder);
        byte[] bytes = Chars.allocate(length() + str.length(), joint);
        Chars.copy(value, coder, 0, bytes, joint, 0, length());
        Chars.copy(str.value, str.coder, 0, bytes, joint, length(), str.length());
        return new String(bytes, joint);
    }

    public String repeat(int count) {
        if (count == 1) return this;
        return isEmpty() && count >= 0 || count == 0 ? "" : new StringBuilder(0).repeat(this, count).toString();
    }

    public static String join(CharSequence delimiter, CharSequence... elements) {
        String separator = delimiter.toString();
        StringBuilder joined = new StringBuilder();
        for (int i = 0; i < elements.length; i++) joined.append(i == 0 ? "" : separator).append((Object) elements[i]);
        return joined.toString();
    }

    public static String join(CharSequence delimiter, Iterable<? extends CharSequence> elements) {
        String separator = delimiter.toString();
        String next = "";
        StringBuilder joined = new StringBuilder();
        for (Object element : elements) {
            joined.append(next).append(element);
            next = separator;
        }
        return joined.toString();
    }

    public String[] split(String regex) { return split(regex, 0); }

    public String[] split(String regex, int limit) { return TextSplitting.split(this, regex, limit, false); }

    public String[] splitWithDelimiters(String regex, int limit) {
        return TextSplitting.split(this, regex, limit, true);
    }

    // Replacing

    public String replace(char old, char replacement) {
        if (old == replacement || indexOf(old) < 0) return this;
        if (coder == LATIN1 && replacement <= 0xff) return new String(Chars.replace(value, (byte) old, (byte) replacement), LATIN1);
        char[] chars = toCharArray();
        for (int i = 0; i < chars.length; i++) {
            chars[i] = chars[i] == old ? replacement : chars[i];
        }
        return valueOf(chars);
    }

    public String replace(CharSequence target, CharSequence replacement) {
        String old = target.toString();
        String substitute = replacement.toString();
        int found = indexOf(old);
        if (found < 0) return this;
        StringBuilder result = new StringBuilder(length());
        int copied = 0;
        while (found >= 0) {
            result.append(this, copied, found).append(substitute);
            copied = found + old.length();
            found = found == length() ? -1 : indexOf(old, Math.max(copied, found + 1));
        }
        return result.append(this, copied, length()).toString();
    }

    public boolean matches(String regex) { return Pattern.matches(regex, this); }

    public String replaceFirst(String regex, String replacement) {
        return Pattern.compile(regex).matcher(this).replaceFirst(replacement);
    }

    public String replaceAll(String regex, String replacement) {
        return Pattern.compile(regex).matcher(this).replaceAll(replacement);
    }

    public String toLowerCase() { return TextCase.convert(this, false, DefaultLocale.ifLoaded()); }

    public String toLowerCase(Locale locale) { return TextCase.convert(this, false, Objects.requireNonNull(locale)); }

    public String toUpperCase() { return TextCase.convert(this, true, DefaultLocale.ifLoaded()); }

    public String toUpperCase(Locale locale) { return TextCase.convert(this, true, Objects.requireNonNull(locale)); }

    // White space and lines

    public String trim() {
        int begin = 0;
        int end = length();
        while (begin < end && charAt(begin) <= ' ') begin++;
        while (begin < end && charAt(end - 1) <= ' ') end--;
        return substring(begin, end);
    }

    public String strip() { return stripLeading().stripTrailing(); }

    public String stripLeading() { return substring(indentation()); }

    public String stripTrailing() {
        int end = length();
        while (end > 0 && Character.isWhitespace(charAt(end - 1))) end--;
        return substring(0, end);
    }

    public boolean isBlank() { return indentation() == length(); }

    /** How many white space chars lead this string. */
    int indentation() {
        int count = 0;
        while (count < length() && Character.isWhitespace(charAt(count))) count++;
        return count;
    }

    public Stream<String> lines() { return Stream.of(TextSplitting.lines(this)); }

    public String indent(int columns) { return TextBlocks.indent(this, columns); }

    public String stripIndent() { return TextBlocks.stripIndent(this); }

    public String translateEscapes() { return TextBlocks.translateEscapes(this); }

    // Making strings of other things

    public static String format(String format, Object... args) {
        return new Formatter().format(format, args).toString();
    }

    public static String format(Locale locale, String format, Object... args) {
        return new Formatter(locale).format(format, args).toString();
    }

    public String formatted(Object... args) { return format(this, args); }

    public static String valueOf(Object object) { return object == null ? "null" : object.toString(); }

    public static String valueOf(char[] value) { return Chars.toString(value, 0, value.length); }

    public static String valueOf(char[] chars, int offset, int count) { return Chars.toString(chars, offset, count); }

    public static String copyValueOf(char[] chars) { return valueOf(chars); }

    public static String copyValueOf(char[] chars, int offset, int count) { return valueOf(chars, offset, count); }

    public static String valueOf(boolean value) { return value ? "true" : "false"; }

    public static String valueOf(char c) {
        if (c <= 0xff) return new String(new byte[] {(byte) c}, LATIN1);
        return new String(new byte[] {(byte) c, (byte) (c >> 8)}, UTF16);
    }

    public static String valueOf(int value) { return Integer.toString(value); }

    public static String valueOf(long value) { return Long.toString(value); }

    public static String valueOf(float value) { return Float.toString(value); }

    public static String valueOf(double value) { return Double.toString(value); }

    // The rest

    public native String intern();

    public <R> R transform(Function<? super String, ? extends R> function) { return function.apply(this); }

    @Override
    public String toString() { return this; }

    @Override
    public Optional<String> describeConstable() { return Optional.of(this); }

    @Override
    public String resolveConstantDesc(MethodHandles.Lookup lookup) { return this; }
}
