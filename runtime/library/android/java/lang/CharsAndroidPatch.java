package java.lang;

import jdk.internal.core.android.TextFaults;

/** Android words the failures of strings in several ways. */
final class CharsAndroidPatch {
    static void checkIndex(int index, int length) {
        if (index < 0 || index >= length) throw TextFaults.index(index, length);
    }

    static void checkRange(int from, int to, int length) {
        if (from < 0 || from > to || to > length) throw TextFaults.range("begin", from, to, length);
    }

    static void checkSpan(int from, int size, int length) {
        if ((from | size) < 0 || size > length - from) throw TextFaults.region(from, size, length);
    }
}
