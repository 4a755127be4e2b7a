package android.app;

import android.content.ContextWrapper;

public abstract class Service extends ContextWrapper {
    public Service() {}

    public final Application getApplication() { return ActivityThread.currentApplication(); }

    // For subclasses to override.
    public void onCreate() {}
    public void onDestroy() {}
}
