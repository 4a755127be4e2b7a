package android.content;

import android.app.ActivityThread;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageManager;
import android.content.res.AssetManager;
import android.content.res.Resources;
import android.os.Looper;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;

/** A context that asks another. */
public class ContextWrapper extends Context {
    /** It has Android's name, because the methods that {@code --framework} adds use it. */
    Context mBase;
    private boolean isAttached;

    /** For a component. No system is there to attach it, so it has the app's context until it is given another. */
    protected ContextWrapper() { mBase = ActivityThread.baseContext$(); }

    public ContextWrapper(Context base) {
        mBase = base;
        isAttached = base != null;
    }

    protected void attachBaseContext(Context base) {
        if (isAttached) throw new IllegalStateException("Base context already set");
        mBase = base;
        isAttached = base != null;
    }

    public Context getBaseContext() { return mBase; }
    public Context getApplicationContext() { return mBase.getApplicationContext(); }
    public ClassLoader getClassLoader() { return mBase.getClassLoader(); }
    public String getPackageName() { return mBase.getPackageName(); }
    public String getPackageCodePath() { return mBase.getPackageCodePath(); }
    public String getPackageResourcePath() { return mBase.getPackageResourcePath(); }
    public PackageManager getPackageManager() { return mBase.getPackageManager(); }
    public Resources getResources() { return mBase.getResources(); }
    public AssetManager getAssets() { return mBase.getAssets(); }
    public Looper getMainLooper() { return mBase.getMainLooper(); }
    public Object getSystemService(String name) { return mBase.getSystemService(name); }
    public ApplicationInfo getApplicationInfo() { return mBase.getApplicationInfo(); }

    public SharedPreferences getSharedPreferences(String name, int mode) {
        return mBase.getSharedPreferences(name, mode);
    }

    public File getDataDir() { return mBase.getDataDir(); }
    public File getFilesDir() { return mBase.getFilesDir(); }
    public File getCacheDir() { return mBase.getCacheDir(); }
    public File getCodeCacheDir() { return mBase.getCodeCacheDir(); }
    public File getNoBackupFilesDir() { return mBase.getNoBackupFilesDir(); }
    public File getDir(String name, int mode) { return mBase.getDir(name, mode); }
    public File getDatabasePath(String name) { return mBase.getDatabasePath(name); }
    public File getFileStreamPath(String name) { return mBase.getFileStreamPath(name); }
    public String[] fileList() { return mBase.fileList(); }
    public boolean deleteFile(String name) { return mBase.deleteFile(name); }
    public FileInputStream openFileInput(String name) throws FileNotFoundException { return mBase.openFileInput(name); }

    public FileOutputStream openFileOutput(String name, int mode) throws FileNotFoundException {
        return mBase.openFileOutput(name, mode);
    }
}
