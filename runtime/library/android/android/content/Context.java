package android.content;

import android.content.pm.ApplicationInfo;
import android.content.pm.PackageManager;
import android.content.res.AssetManager;
import android.content.res.Resources;
import android.os.Looper;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;

/** An app's way to its package, its resources and its files. */
public abstract class Context {
    public static final int MODE_PRIVATE = 0;
    public static final int MODE_APPEND = 0x8000;

    public abstract Context getApplicationContext();
    public abstract ClassLoader getClassLoader();
    public abstract String getPackageName();
    public abstract String getPackageCodePath();
    public abstract String getPackageResourcePath();
    public abstract PackageManager getPackageManager();
    public abstract Resources getResources();
    public abstract AssetManager getAssets();
    public abstract Looper getMainLooper();
    public abstract Object getSystemService(String name);
    public abstract ApplicationInfo getApplicationInfo();
    public abstract SharedPreferences getSharedPreferences(String name, int mode);
    public abstract File getDataDir();
    public abstract File getFilesDir();
    public abstract File getCacheDir();
    public abstract File getCodeCacheDir();
    public abstract File getNoBackupFilesDir();
    public abstract File getDir(String name, int mode);
    public abstract File getDatabasePath(String name);
    public abstract File getFileStreamPath(String name);
    public abstract String[] fileList();
    public abstract boolean deleteFile(String name);
    public abstract FileInputStream openFileInput(String name) throws FileNotFoundException;
    public abstract FileOutputStream openFileOutput(String name, int mode) throws FileNotFoundException;

    public final CharSequence getText(int id) { return getResources().getText(id); }
    public final String getString(int id) { return getResources().getString(id); }
    public final String getString(int id, Object... arguments) { return getResources().getString(id, arguments); }
    public final int getColor(int id) { return getResources().getColor(id); }
}
