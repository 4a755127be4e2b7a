package org.example.notes;

import android.app.*;
import android.content.*;
import android.content.pm.*;
import android.content.res.Resources;
import dalvik.system.*;
import java.io.*;
import java.nio.ByteBuffer;
import java.security.cert.*;
import java.util.*;
import java.util.concurrent.Callable;

/** The class that the manifest in {@code app/} names. Its argument picks what it prints. */
public class NotesApp extends Application {
    static final Context CONTEXT = new Activity();

    public static void main(String[] topic) throws Exception {
        NotesApp.class.getDeclaredMethod(topic[0]).invoke(null);
    }

    static void manifest() throws Exception {
        PackageInfo info = info(PackageManager.GET_META_DATA | PackageManager.GET_PERMISSIONS);
        ApplicationInfo app = info.applicationInfo;
        print(info.packageName, info.versionName, info.getLongVersionCode(), info.requestedPermissions,
                info.signatures);
        print(app.minSdkVersion, app.targetSdkVersion, app.flags & ApplicationInfo.FLAG_ALLOW_BACKUP, app.dataDir);
        print(CONTEXT.getApplicationContext().getClass(),
                ActivityThread.currentApplication() == CONTEXT.getApplicationContext());
        print(app.metaData.getString("key"), app.metaData.getInt("count"), app.metaData.getFloat("ratio"),
                app.metaData.getBoolean("on"), app.metaData.getString("title"), app.metaData.getString("count"),
                CONTEXT.getResources().getResourceName(app.metaData.getInt("list")));
        print(CONTEXT.getApplicationInfo().metaData, app.loadLabel(CONTEXT.getPackageManager()));
    }

    static void resources() throws Exception {
        Resources resources = CONTEXT.getResources();
        print(CONTEXT.getString(id("string/alias")), CONTEXT.getString(id("string/era")), id("string/absent"));
        print(CONTEXT.getString(id("string/greeting"), "you").equals("Hello, you \u2603"));
        print(resources.getInteger(id("integer/limit")), Integer.toHexString(resources.getColor(id("color/sky"))));
        print(resources.getStringArray(id("array/planets")), text(resources.openRawResource(id("raw/blob"))));
        print(CONTEXT.getAssets().list(""), CONTEXT.getAssets().list("keys"),
                text(CONTEXT.getAssets().open("keys/first.txt")));
        print(failure(() -> CONTEXT.getString(0x7f7f0000)), failure(() -> CONTEXT.getAssets().open("absent")));
        Locale.setDefault(Locale.FRANCE);
        print(CONTEXT.getString(id("string/alias")));
    }

    static void storage() throws Exception {
        for (int mode : new int[] {Context.MODE_PRIVATE, Context.MODE_PRIVATE, Context.MODE_APPEND}) {
            try (OutputStream out = CONTEXT.openFileOutput("log", mode)) {
                out.write('x');
            }
        }
        print(CONTEXT.getFileStreamPath("log"), text(CONTEXT.openFileInput("log")), CONTEXT.fileList());
        print(CONTEXT.deleteFile("log"), CONTEXT.fileList(), failure(() -> CONTEXT.openFileInput("../log")));
        SharedPreferences saved = CONTEXT.getSharedPreferences("saved", 0);
        SharedPreferences.Editor editor = saved.edit().putInt("gone", 1);
        print(saved.contains("gone"), editor.commit(), saved.getInt("gone", 0));
        saved.registerOnSharedPreferenceChangeListener((source, key) -> print("changed", key));
        saved.edit().putString("kept", "yes").clear().apply();
        saved.edit().putString("kept", "yes").apply();
        print(new NotesApp().getSharedPreferences("saved", 0).getAll(),
                CONTEXT.getSharedPreferences("other", 0).getAll());
    }

    static void loaders() throws Exception {
        byte[] dex = CONTEXT.getAssets().open("stage.dex").readAllBytes();
        File plain = new File(CONTEXT.getCodeCacheDir(), "stage.dex");
        File jar = new File(CONTEXT.getCacheDir(), "stage.jar");
        try (var out = new FileOutputStream(plain);
                var zip = new java.util.zip.ZipOutputStream(new FileOutputStream(jar))) {
            out.write(dex);
            zip.putNextEntry(new java.util.zip.ZipEntry("classes.dex"));
            zip.write(dex);
        }
        ClassLoader parent = CONTEXT.getClassLoader();
        for (ClassLoader loader : List.of(new InMemoryDexClassLoader(ByteBuffer.wrap(dex), null),
                new DexClassLoader(plain.getPath(), null, null, parent), new PathClassLoader(jar.getPath(), parent))) {
            Class<?> stage = loader.loadClass("second.Stage");
            print(stage.getMethod("name", Context.class).invoke(null, CONTEXT), stage.getClassLoader() == loader,
                    loader.getResourceAsStream("classes.dex") != null);
        }
        print(failure(() -> new InMemoryDexClassLoader(ByteBuffer.allocate(9), parent).loadClass("second.Stage")));
    }

    static void signers() throws Exception {
        PackageInfo info = info(PackageManager.GET_SIGNATURES | PackageManager.GET_SIGNING_CERTIFICATES);
        print(names(info.signatures), names(info.signingInfo.getApkContentsSigners()),
                names(info.signingInfo.getSigningCertificateHistory()));
    }

    static void guesses() {
        print(CONTEXT.getString(id("string/shape")));
        print(failure(() -> CONTEXT.getPackageManager().getPackageInfo("org.example.other", 0)));
        failure(() -> CONTEXT.getSystemService("phone"));
        failure(() -> CONTEXT.getString(0x01040000));
    }

    static PackageInfo info(int flags) throws Exception {
        return CONTEXT.getPackageManager().getPackageInfo(CONTEXT.getPackageName(), flags);
    }

    static List<Object> names(Signature[] signatures) throws CertificateException {
        List<Object> names = new ArrayList<>();
        for (Signature signature : signatures) {
            var in = new ByteArrayInputStream(signature.toByteArray());
            var certificate = (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in);
            names.add(certificate.getSubjectX500Principal());
        }
        return names;
    }

    static String failure(Callable<?> action) {
        try {
            return "gave " + action.call();
        } catch (Exception thrown) {
            return thrown.getClass().getSimpleName();
        }
    }

    static int id(String name) { return CONTEXT.getResources().getIdentifier(name, null, CONTEXT.getPackageName()); }
    static String text(InputStream in) throws IOException { return new String(in.readAllBytes()).trim(); }
    static void print(Object... values) { System.out.println(Arrays.deepToString(values)); }
}
