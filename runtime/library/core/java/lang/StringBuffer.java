package java.lang;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/** Mutable text whose operations take its lock. */
public final class StringBuffer extends AbstractStringBuilder
        implements Appendable, Serializable, Comparable<StringBuffer>, CharSequence {
    public StringBuffer() { super(SPARE_CAPACITY); }

    public StringBuffer(int capacity) { super(capacity); }

    public StringBuffer(String str) {
        super(capacityFor(str.length()));
        add(str);
    }

    public StringBuffer(CharSequence seq) {
        super(capacityFor(seq.length()));
        add(seq);
    }

    public synchronized StringBuffer append(Object value) { add(String.valueOf(value)); return this; }

    public synchronized StringBuffer append(String text) { add(text); return this; }

    public synchronized StringBuffer append(StringBuffer text) { add(text); return this; }

    @Override
    public synchronized StringBuffer append(CharSequence text) { add(text); return this; }

    @Override
    public synchronized StringBuffer append(CharSequence text, int begin, int end) {
        addRange(text, begin, end);
        return this;
    }

    public synchronized StringBuffer append(char[] chars) { add(chars, 0, chars.length); return this; }

    public synchronized StringBuffer append(char[] chars, int offset, int length) {
        add(chars, offset, length);
        return this;
    }

    public synchronized StringBuffer append(boolean value) { add(String.valueOf(value)); return this; }

    @Override
    public synchronized StringBuffer append(char c) { add(c); return this; }

    public synchronized StringBuffer append(int value) { add(value); return this; }

    public synchronized StringBuffer append(long value) { add(value); return this; }

    public synchronized StringBuffer append(float value) { add(String.valueOf(value)); return this; }

    public synchronized StringBuffer append(double value) { add(String.valueOf(value)); return this; }

    public synchronized StringBuffer appendCodePoint(int codePoint) { addCodePoint(codePoint); return this; }

    public synchronized StringBuffer repeat(int codePoint, int times) { addRepeated(codePoint, times); return this; }

    public synchronized StringBuffer repeat(CharSequence text, int times) { addRepeated(text, times); return this; }

    public synchronized StringBuffer delete(int begin, int end) { splice(begin, end, ""); return this; }

    public synchronized StringBuffer deleteCharAt(int index) { removeChar(index); return this; }

    public synchronized StringBuffer replace(int begin, int end, String text) { splice(begin, end, text); return this; }

    public synchronized StringBuffer reverse() { reverseText(); return this; }

    public synchronized StringBuffer insert(int at, String text) { insertText(at, text); return this; }

    public synchronized StringBuffer insert(int at, CharSequence text, int begin, int end) {
        insertRange(at, text, begin, end);
        return this;
    }

    public StringBuffer insert(int at, char[] chars, int offset, int length) {
        return insert(at, String.valueOf(chars, offset, length));
    }

    public StringBuffer insert(int at, Object value) { return insert(at, String.valueOf(value)); }

    public StringBuffer insert(int at, CharSequence value) { return insert(at, charsOf(value)); }

    public StringBuffer insert(int at, char[] value) { return insert(at, String.valueOf(value)); }

    public StringBuffer insert(int at, boolean value) { return insert(at, String.valueOf(value)); }

    public StringBuffer insert(int at, char value) { return insert(at, String.valueOf(value)); }

    public StringBuffer insert(int at, int value) { return insert(at, String.valueOf(value)); }

    public StringBuffer insert(int at, long value) { return insert(at, String.valueOf(value)); }

    public StringBuffer insert(int at, float value) { return insert(at, String.valueOf(value)); }

    public StringBuffer insert(int at, double value) { return insert(at, String.valueOf(value)); }

    @Override
    public synchronized int compareTo(StringBuffer other) { return CharSequence.compare(this, other); }

    @Override
    public synchronized int length() { return super.length(); }

    @Override
    public synchronized int capacity() { return super.capacity(); }

    @Override
    public synchronized void ensureCapacity(int minimum) { super.ensureCapacity(minimum); }

    @Override
    public synchronized void trimToSize() { super.trimToSize(); }

    @Override
    public synchronized void setLength(int length) { super.setLength(length); }

    @Override
    public synchronized char charAt(int index) { return super.charAt(index); }

    @Override
    public synchronized void setCharAt(int index, char c) { super.setCharAt(index, c); }

    @Override
    public synchronized int codePointAt(int index) { return super.codePointAt(index); }

    @Override
    public synchronized int codePointBefore(int index) { return super.codePointBefore(index); }

    @Override
    public synchronized int codePointCount(int begin, int end) { return super.codePointCount(begin, end); }

    @Override
    public synchronized int offsetByCodePoints(int index, int offset) {
        return super.offsetByCodePoints(index, offset);
    }

    @Override
    public synchronized void getChars(int begin, int end, char[] destination, int at) {
        super.getChars(begin, end, destination, at);
    }

    @Override
    public synchronized int indexOf(String wanted, int from) { return super.indexOf(wanted, from); }

    @Override
    public synchronized int lastIndexOf(String wanted, int from) { return super.lastIndexOf(wanted, from); }

    @Override
    public synchronized String substring(int begin) { return super.substring(begin); }

    @Override
    public synchronized String substring(int begin, int end) { return super.substring(begin, end); }

    @Override
    public synchronized String toString() { return super.toString(); }

    private synchronized void writeObject(ObjectOutputStream out) throws IOException {
        ObjectOutputStream.PutField fields = out.putFields();
        fields.put("value", toSerialChars());
        fields.put("count", length());
        out.writeFields();
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        ObjectInputStream.GetField fields = in.readFields();
        fromSerialChars((char[]) fields.get("value", null), fields.get("count", 0));
    }
}
