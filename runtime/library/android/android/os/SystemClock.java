package android.os;

/** The monotonic clock. The machine is taken never to sleep, so uptime and elapsed time are the same. */
public final class SystemClock {
    private SystemClock() {}

    /** Rounded up, since the clock starts with the VM and no app ever sees 0. */
    public static long uptimeMillis() { return System.nanoTime() / 1_000_000 + 1; }

    public static long elapsedRealtime() { return uptimeMillis(); }
    public static long elapsedRealtimeNanos() { return System.nanoTime(); }

    /** An interrupt does not end the sleep, and is kept for later. */
    public static void sleep(long millis) {
        boolean interrupted = false;
        for (long end = uptimeMillis() + millis; millis > 0; millis = end - uptimeMillis()) {
            try {
                Thread.sleep(millis);
            } catch (InterruptedException early) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
    }
}
