package android.app;

import android.content.Context;
import jdk.internal.core.Refusal;
import jdk.internal.core.android.app.Apk;

/** Where code without a context goes to find one. */
public final class ActivityThread {
    private static final ActivityThread CURRENT = new ActivityThread();

    private static volatile Application application;

    private ActivityThread() {}

    public static ActivityThread currentActivityThread() { return CURRENT; }
    public static String currentPackageName() { return Apk.packageName(); }
    public static String currentProcessName() { return Apk.packageName(); }
    public static Context baseContext$() { return ContextImpl.APP; }
    public Application getApplication() { return currentApplication(); }

    /**
     * An object of the class that the manifest names. Only its constructor has run, since {@code onCreate} tends to
     * start all that the app has. A plain one stands in while it is made, and for good if that fails.
     */
    public static synchronized Application currentApplication() {
        if (application != null) return application;
        application = new Application();
        String name = Apk.isGiven() ? Apk.manifest().child("application").className() : null;
        if (name == null) return application;
        try {
            application = (Application) ContextImpl.APP.getClassLoader().loadClass(name).newInstance();
        } catch (Exception | LinkageError failure) {
            Refusal.note("making the app's " + name + ", which throws " + failure);
        }
        return application;
    }
}
