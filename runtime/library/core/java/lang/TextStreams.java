package java.lang;

import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;

/** Streams over text. They read it only once their terminal operation runs. */
final class TextStreams {
    private static final int SIZED_AND_ORDERED = Spliterator.ORDERED | Spliterator.SIZED | Spliterator.SUBSIZED;

    private TextStreams() {}

    static IntStream chars(CharSequence text) {
        return StreamSupport.intStream(() -> new Reader(text, false), SIZED_AND_ORDERED, false);
    }

    static IntStream codePoints(CharSequence text) {
        return StreamSupport.intStream(() -> new Reader(text, true), Spliterator.ORDERED, false);
    }

    private static final class Reader extends Spliterators.AbstractIntSpliterator {
        private final CharSequence text;
        private final boolean joinsPairs;
        private int index;

        Reader(CharSequence text, boolean joinsPairs) {
            super(text.length(), joinsPairs ? ORDERED : SIZED_AND_ORDERED);
            this.text = text;
            this.joinsPairs = joinsPairs;
        }

        @Override
        public long estimateSize() { return text.length() - index; }

        @Override
        public boolean tryAdvance(IntConsumer action) {
            if (index >= text.length()) return false;
            int next = joinsPairs ? Character.codePointAt(text, index) : text.charAt(index);
            index += Character.charCount(next);
            action.accept(next);
            return true;
        }
    }
}
