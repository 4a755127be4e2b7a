package android.net;

/** The tag that network libraries put on a thread's traffic. The counts are a device's, and are left out. */
public class TrafficStats {
    private static final int NO_TAG = -1;
    private static final ThreadLocal<Integer> TAG = ThreadLocal.withInitial(() -> NO_TAG);

    public static int getThreadStatsTag() { return TAG.get(); }
    public static void setThreadStatsTag(int tag) { TAG.set(tag); }
    public static void clearThreadStatsTag() { TAG.remove(); }

    public static int getAndSetThreadStatsTag(int tag) {
        int old = TAG.get();
        TAG.set(tag);
        return old;
    }
}
