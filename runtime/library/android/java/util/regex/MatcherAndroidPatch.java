package java.util.regex;

abstract class MatcherAndroidPatch {
    /** Negative if there is no match. */
    private int first;

    private native String group$(int group);
    private native int start$();
    private native int end$();

    private void requireMatch() {
        if (first < 0) throw new IllegalStateException("No successful match so far");
    }

    public String group(int group) {
        requireMatch();
        return group$(group);
    }

    public int start() {
        requireMatch();
        return start$();
    }

    public int end() {
        requireMatch();
        return end$();
    }
}
