package android.app;

import android.content.Context;
import android.content.SharedPreferences;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageManager;
import android.content.res.AssetManager;
import android.content.res.Resources;
import android.os.Looper;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.util.HashMap;
import java.util.Map;
import jdk.internal.core.Refusal;
import jdk.internal.core.android.app.Apk;

/** The context that every other one wraps. It reads the APK only when it is asked something. */
final class ContextImpl extends Context {
    static final ContextImpl APP = new ContextImpl();

    private final PackageManager packages = new ApplicationPackageManager();
    private final Map<String, SharedPreferences> preferences = new HashMap<>();
    private ApplicationInfo info;

    public Context getApplicationContext() { return ActivityThread.currentApplication(); }
    public ClassLoader getClassLoader() { return ClassLoader.getSystemClassLoader(); }
    public String getPackageName() { return Apk.packageName(); }
    public String getPackageCodePath() { return Apk.path(); }
    public String getPackageResourcePath() { return Apk.path(); }
    public PackageManager getPackageManager() { return packages; }
    public Resources getResources() { return Resources.app$(); }
    public AssetManager getAssets() { return getResources().getAssets(); }
    public Looper getMainLooper() { return Looper.getMainLooper(); }
    public Object getSystemService(String name) { throw Refusal.of("a device's " + name + " service"); }

    public synchronized ApplicationInfo getApplicationInfo() {
        return info != null ? info : (info = ApplicationInfo.app$(0));
    }

    public synchronized SharedPreferences getSharedPreferences(String name, int mode) {
        if (!preferences.containsKey(name)) preferences.put(name, new SharedPreferencesImpl());
        return preferences.get(name);
    }

    public File getDataDir() { return folder(""); }
    public File getFilesDir() { return folder("files"); }
    public File getCacheDir() { return folder("cache"); }
    public File getCodeCacheDir() { return folder("code_cache"); }
    public File getNoBackupFilesDir() { return folder("no_backup"); }
    public File getDir(String name, int mode) { return folder(plain("app_" + name)); }
    public File getDatabasePath(String name) { return new File(folder("databases"), plain(name)); }
    public File getFileStreamPath(String name) { return new File(getFilesDir(), plain(name)); }
    public String[] fileList() { return getFilesDir().list(); }
    public boolean deleteFile(String name) { return getFileStreamPath(name).delete(); }

    public FileInputStream openFileInput(String name) throws FileNotFoundException {
        return new FileInputStream(getFileStreamPath(name));
    }

    public FileOutputStream openFileOutput(String name, int mode) throws FileNotFoundException {
        return new FileOutputStream(getFileStreamPath(name), (mode & MODE_APPEND) != 0);
    }

    private static File folder(String name) {
        File folder = new File(Apk.dataFolder(), name);
        folder.mkdirs();
        return folder;
    }

    private static String plain(String name) {
        if (name.contains("/")) throw new IllegalArgumentException("File " + name + " contains a path separator");
        return name;
    }
}
