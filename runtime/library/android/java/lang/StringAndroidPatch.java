package java.lang;

import jdk.internal.core.android.TextFaults;

abstract class StringAndroidPatch {
    private byte[] value;

    private String self() { return (String) (Object) this; }

    private char wideCharAt(int index) {
        if (index < 0 || index >= self().length()) throw TextFaults.character(index, self().length());
        return Chars.getWide(value, index);
    }

    public String substring(int begin) {
        int length = self().length();
        if (begin < 0 || begin > length) throw TextFaults.character(begin, length);
        return self().substring(begin, length);
    }
}
