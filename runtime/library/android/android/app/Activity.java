package android.app;

import android.content.SharedPreferences;
import android.os.Bundle;
import android.os.Handler;
import android.view.ContextThemeWrapper;

/** An activity as a context. It has no window. */
public class Activity extends ContextThemeWrapper {
    public Activity() {}

    public final Application getApplication() { return ActivityThread.currentApplication(); }
    public SharedPreferences getPreferences(int mode) { return getSharedPreferences(getLocalClassName(), mode); }

    public String getLocalClassName() {
        String name = getClass().getName(), prefix = getPackageName() + ".";
        return name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    }

    public final void runOnUiThread(Runnable action) {
        if (getMainLooper().isCurrentThread()) action.run();
        else new Handler(getMainLooper()).post(action);
    }

    // For subclasses to override.
    protected void onCreate(Bundle savedState) {}
    protected void onStart() {}
    protected void onResume() {}
    protected void onPause() {}
    protected void onStop() {}
    protected void onDestroy() {}
}
