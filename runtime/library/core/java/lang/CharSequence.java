package java.lang;

import java.util.Objects;
import java.util.stream.IntStream;

/** Text that can be read by index. */
public interface CharSequence {
    int length();

    char charAt(int index);

    CharSequence subSequence(int start, int end);

    @Override
    String toString();

    default boolean isEmpty() { return length() == 0; }

    default IntStream chars() { return TextStreams.chars(this); }

    default IntStream codePoints() { return TextStreams.codePoints(this); }

    default void getChars(int begin, int end, char[] destination, int at) {
        Objects.checkFromToIndex(begin, end, length());
        Objects.checkFromIndexSize(at, end - begin, destination.length);
        for (int i = begin; i < end; i++) destination[at++] = charAt(i);
    }

    static int compare(CharSequence a, CharSequence b) {
        int common = Math.min(a.length(), b.length());
        for (int i = 0; i < common; i++) {
            int difference = a.charAt(i) - b.charAt(i);
            if (difference != 0) return difference;
        }
        return a.length() - b.length();
    }
}
