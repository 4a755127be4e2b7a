package android.app;

import android.content.ContextWrapper;

public class Application extends ContextWrapper {
    public Application() {}

    public static String getProcessName() { return ActivityThread.currentProcessName(); }

    // For subclasses to override.
    public void onCreate() {}
    public void onTerminate() {}
    public void onLowMemory() {}
    public void onTrimMemory(int level) {}
}
