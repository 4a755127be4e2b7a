package java.lang;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/** Mutable text for one thread. */
public final class StringBuilder extends AbstractStringBuilder
        implements Appendable, Serializable, Comparable<StringBuilder>, CharSequence {
    public StringBuilder() { super(SPARE_CAPACITY); }

    public StringBuilder(int capacity) { super(capacity); }

    public StringBuilder(String str) {
        super(capacityFor(str.length()));
        add(str);
    }

    public StringBuilder(CharSequence seq) {
        super(capacityFor(seq.length()));
        add(seq);
    }

    public StringBuilder append(Object value) { add(String.valueOf(value)); return this; }

    public StringBuilder append(String text) { add(text); return this; }

    public StringBuilder append(StringBuffer text) { add(text); return this; }

    @Override
    public StringBuilder append(CharSequence text) { add(text); return this; }

    @Override
    public StringBuilder append(CharSequence text, int begin, int end) { addRange(text, begin, end); return this; }

    public StringBuilder append(char[] chars) { add(chars, 0, chars.length); return this; }

    public StringBuilder append(char[] chars, int offset, int length) { add(chars, offset, length); return this; }

    public StringBuilder append(boolean value) { add(String.valueOf(value)); return this; }

    @Override
    public StringBuilder append(char c) { add(c); return this; }

    public StringBuilder append(int value) { add(value); return this; }

    public StringBuilder append(long value) { add(value); return this; }

    public StringBuilder append(float value) { add(String.valueOf(value)); return this; }

    public StringBuilder append(double value) { add(String.valueOf(value)); return this; }

    public StringBuilder appendCodePoint(int codePoint) { addCodePoint(codePoint); return this; }

    public StringBuilder repeat(int codePoint, int times) { addRepeated(codePoint, times); return this; }

    public StringBuilder repeat(CharSequence text, int times) { addRepeated(text, times); return this; }

    public StringBuilder delete(int begin, int end) { splice(begin, end, ""); return this; }

    public StringBuilder deleteCharAt(int index) { removeChar(index); return this; }

    public StringBuilder replace(int begin, int end, String text) { splice(begin, end, text); return this; }

    public StringBuilder reverse() { reverseText(); return this; }

    public StringBuilder insert(int at, String text) { insertText(at, text); return this; }

    public StringBuilder insert(int at, CharSequence text, int begin, int end) {
        insertRange(at, text, begin, end);
        return this;
    }

    public StringBuilder insert(int at, char[] chars, int offset, int length) {
        return insert(at, String.valueOf(chars, offset, length));
    }

    public StringBuilder insert(int at, Object value) { return insert(at, String.valueOf(value)); }

    public StringBuilder insert(int at, CharSequence value) { return insert(at, charsOf(value)); }

    public StringBuilder insert(int at, char[] value) { return insert(at, String.valueOf(value)); }

    public StringBuilder insert(int at, boolean value) { return insert(at, String.valueOf(value)); }

    public StringBuilder insert(int at, char value) { return insert(at, String.valueOf(value)); }

    public StringBuilder insert(int at, int value) { return insert(at, String.valueOf(value)); }

    public StringBuilder insert(int at, long value) { return insert(at, String.valueOf(value)); }

    public StringBuilder insert(int at, float value) { return insert(at, String.valueOf(value)); }

    public StringBuilder insert(int at, double value) { return insert(at, String.valueOf(value)); }

    @Override
    public int compareTo(StringBuilder other) { return CharSequence.compare(this, other); }

    /** Declared here because javac's string concatenation names the declaring class, which must be public. */
    @Override
    public String toString() { return super.toString(); }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        out.writeInt(length());
        out.writeObject(toSerialChars());
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        int length = in.readInt();
        fromSerialChars((char[]) in.readObject(), length);
    }
}
