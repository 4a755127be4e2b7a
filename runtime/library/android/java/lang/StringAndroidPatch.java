package java.lang;

import jdk.internal.core.android.TextFaults;

abstract class StringAndroidPatch {
    private byte[] value;

    private String self() { return (String) (Object) this; }

    private char wideCharAt(int index) {
        if (index < 0 || index >= self().length()) throw TextFaults.character(index, self().length());
        return Chars.getWide(value, index);
    }

    public void getChars(int begin, int end, char[] destination, int at) {
        Chars.checkRange(begin, end, self().length());
        if (at < 0 || end - begin > destination.length - at) {
            throw TextFaults.noRoom(at, end - begin, destination.length);
        }
        Chars.getChars(value, self().coder, begin, destination, at, end - begin);
    }

    public String substring(int begin) {
        int length = self().length();
        if (begin < 0 || begin > length) throw TextFaults.character(begin, length);
        return self().substring(begin, length);
    }
}
