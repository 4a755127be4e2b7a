package java.lang;

import jdk.internal.core.android.TextFaults;

abstract class AbstractStringBuilderAndroidPatch {
    private int count;

    private native String substring$(int begin, int end);
    private native void splice$(int begin, int end, String str);

    public String substring(int begin, int end) {
        checkPart(begin, end);
        return substring$(begin, end);
    }

    final void splice(int begin, int end, String str) {
        checkPart(begin, Math.min(end, count));
        splice$(begin, end, str);
    }

    private void checkPart(int begin, int end) {
        if (begin < 0 || begin > end || end > count) throw TextFaults.range("start", begin, end, count);
    }
}
