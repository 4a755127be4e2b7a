package java.lang;

import static java.lang.Chars.LATIN1;
import static java.lang.Chars.UTF16;

import java.io.StreamCorruptedException;
import java.util.Objects;

/** The mutable text behind {@link StringBuilder} and {@link StringBuffer}. It widens to UTF-16 when it must. */
abstract class AbstractStringBuilder implements Appendable, CharSequence {
    static final int SPARE_CAPACITY = 16;
    /** Doubling stops at this many bytes, just short of the largest array. */
    private static final int GROWTH_LIMIT = Integer.MAX_VALUE - 8;

    private byte[] value;
    private byte coder;
    private int count;

    /** For serialization. */
    AbstractStringBuilder() {}

    AbstractStringBuilder(int capacity) { value = new byte[capacity]; }

    // Capacity

    /** The capacity of a builder that starts with text of this length. */
    static int capacityFor(int length) {
        if (length < 0) throw negativeLength(length);
        return Math.min(length, Integer.MAX_VALUE - SPARE_CAPACITY) + SPARE_CAPACITY;
    }

    private static RuntimeException negativeLength(int length) {
        return new NegativeArraySizeException("Negative length: " + length);
    }

    public int capacity() { return value.length >> coder; }

    public void ensureCapacity(int minimum) {
        if (minimum > count) reserve(minimum - count, LATIN1);
    }

    public void trimToSize() { reallocate(count, coder); }

    /** Makes room for more chars, which need the given coder. */
    private void reserve(int extra, int neededCoder) {
        if (extra > (value.length >> coder) - count || neededCoder > coder) grow(extra, neededCoder);
    }

    private void grow(int extra, int neededCoder) {
        int wanted = count + extra;
        if (wanted < 0) throw Chars.tooLong();
        int capacity = value.length >> coder;
        byte newCoder = (byte) (coder | neededCoder);
        int doubled = (int) Math.min(2L * capacity + 2, GROWTH_LIMIT >> newCoder);
        reallocate(wanted <= capacity ? capacity : Math.max(wanted, doubled), newCoder);
    }

    private void reallocate(int capacity, byte newCoder) {
        byte[] bytes = Chars.allocate(capacity, newCoder);
        Chars.copy(value, coder, 0, bytes, newCoder, 0, count);
        value = bytes;
        coder = newCoder;
    }

    private static int coderOf(char c) { return c <= 0xff ? LATIN1 : UTF16; }

    // Reading

    @Override
    public int length() { return count; }

    @Override
    public char charAt(int index) {
        Chars.checkIndex(index, count);
        return Chars.get(value, coder, index);
    }

    public int codePointAt(int index) { return Character.codePointAt(this, index); }

    public int codePointBefore(int index) { return Character.codePointBefore(this, index); }

    public int codePointCount(int begin, int end) { return Character.codePointCount(this, begin, end); }

    public int offsetByCodePoints(int index, int offset) { return Character.offsetByCodePoints(this, index, offset); }

    @Override
    public void getChars(int begin, int end, char[] destination, int at) {
        Chars.checkRange(begin, end, count);
        Objects.checkFromToIndex(at, at + end - begin, destination.length);
        Chars.getChars(value, coder, begin, destination, at, end - begin);
    }

    public int indexOf(String wanted) { return indexOf(wanted, 0); }

    public int indexOf(String wanted, int from) { return TextSearch.indexOf(value, coder, from, count, wanted); }

    public int lastIndexOf(String wanted) { return lastIndexOf(wanted, Integer.MAX_VALUE); }

    public int lastIndexOf(String wanted, int from) {
        return TextSearch.lastIndexOf(value, coder, from, count, wanted);
    }

    public String substring(int begin) { return substring(begin, count); }

    public String substring(int begin, int end) {
        Chars.checkRange(begin, end, count);
        return Chars.toString(value, coder, begin, end - begin);
    }

    @Override
    public CharSequence subSequence(int begin, int end) { return substring(begin, end); }

    @Override
    public String toString() { return count == 0 ? "" : Chars.toString(value, coder, 0, count); }

    // Appending

    final void add(char c) {
        byte[] bytes = value;
        int at = count;
        if (coder == LATIN1 && c <= 0xff && at < bytes.length) {
            bytes[at] = (byte) c;
            count = at + 1;
        } else {
            reserveAndAdd(c);
        }
    }

    private void reserveAndAdd(char c) {
        reserve(1, coderOf(c));
        Chars.put(value, coder, count++, c);
    }

    final void add(String text) {
        if (text == null) text = "null";
        // Separators are common, and too short to be worth a copy.
        if (text.value.length == 1) {
            add((char) (text.value[0] & 0xff));
        } else {
            add(text, 0, text.length());
        }
    }

    private void add(String text, int from, int length) {
        reserve(length, text.coder);
        Chars.copy(text.value, text.coder, from, value, coder, count, length);
        count += length;
    }

    final void add(CharSequence text) {
        if (text == null || text instanceof AbstractStringBuilder) {
            add(String.valueOf(text));
        } else {
            addRange(text, 0, text.length());
        }
    }

    final void addRange(CharSequence text, int begin, int end) {
        if (text == null) text = "null";
        Objects.checkFromToIndex(begin, end, text.length());
        if (text instanceof String string) {
            add(string, begin, end - begin);
        } else {
            reserve(end - begin, LATIN1);
            for (int i = begin; i < end; i++) add(text.charAt(i));
        }
    }

    final void add(char[] chars, int offset, int length) {
        Objects.checkFromToIndex(offset, offset + length, chars.length);
        reserve(length, LATIN1);
        for (int i = 0; i < length; i++) add(chars[offset + i]);
    }

    final void add(long number) {
        int length = IntegerText.decimalLength(number);
        reserve(length, LATIN1);
        if (coder == LATIN1) {
            IntegerText.putDecimal(number, value, count += length);
        } else {
            add(Long.toString(number));
        }
    }

    final void addCodePoint(int codePoint) {
        if (Character.isBmpCodePoint(codePoint)) {
            add((char) codePoint);
        } else {
            add(Character.toString(codePoint));
        }
    }

    final void addRepeated(int codePoint, int times) { addRepeated(times > 0 ? Character.toString(codePoint) : "", times); }

    final void addRepeated(CharSequence text, int times) {
        if (times < 0) throw new IllegalArgumentException("count is negative: " + times);
        if (times == 0) return;
        String unit = charsOf(text);
        long total = (long) unit.length() * times;
        if (total == 0) return;
        if (total > Integer.MAX_VALUE) throw Chars.tooLong();
        reserve((int) total, unit.coder);
        int start = count;
        add(unit);
        for (int done = unit.length(), step; done < total; done += step, count += step) {
            step = (int) Math.min(done, total - done);
            Chars.copy(value, coder, start, value, coder, count, step);
        }
    }

    /** What a sequence's {@code charAt} gives, which its {@code toString} may not. */
    static String charsOf(CharSequence text) {
        return text instanceof String string ? string : new StringBuilder().append(text).toString();
    }

    // Editing

    public void setLength(int length) {
        if (length < 0) throw new StringIndexOutOfBoundsException(length);
        ensureCapacity(length);
        for (int i = count; i < length; i++) Chars.put(value, coder, i, 0);
        count = length;
    }

    public void setCharAt(int index, char c) {
        Chars.checkIndex(index, count);
        reserve(0, coderOf(c));
        Chars.put(value, coder, index, c);
    }

    /** Replaces a range, whose end may lie past the text's. */
    final void splice(int begin, int end, String str) {
        end = Math.min(end, count);
        Chars.checkRange(begin, end, count);
        int growth = str.length() - (end - begin);
        reserve(Math.max(growth, 0), str.coder);
        Chars.copy(value, coder, end, value, coder, end + growth, count - end);
        Chars.copy(str.value, str.coder, 0, value, coder, begin, str.length());
        count += growth;
    }

    final void removeChar(int index) {
        Chars.checkIndex(index, count);
        splice(index, index + 1, "");
    }

    final void insertText(int at, String text) {
        Chars.checkRange(at, count, count);
        splice(at, at, String.valueOf(text));
    }

    final void insertRange(int at, CharSequence text, int begin, int end) {
        Chars.checkRange(at, count, count);
        insertText(at, new StringBuilder().append(text, begin, end).toString());
    }

    /** Reverses the chars, but keeps each surrogate pair in its order. */
    final void reverseText() {
        for (int low = 0, high = count - 1; low < high; low++, high--) swap(low, high);
        if (coder == LATIN1) return;
        for (int i = 0; i + 1 < count; i++) {
            if (Character.isSurrogatePair(Chars.getWide(value, i + 1), Chars.getWide(value, i))) swap(i, ++i);
        }
    }

    private void swap(int i, int j) {
        char first = Chars.get(value, coder, i);
        Chars.put(value, coder, i, Chars.get(value, coder, j));
        Chars.put(value, coder, j, first);
    }

    // Serialization

    final char[] toSerialChars() {
        char[] chars = new char[capacity()];
        getChars(0, count, chars, 0);
        return chars;
    }

    final void fromSerialChars(char[] chars, int length) throws StreamCorruptedException {
        if (length < 0 || length > chars.length) throw new StreamCorruptedException("count value invalid");
        value = new byte[chars.length];
        add(chars, 0, length);
    }
}
