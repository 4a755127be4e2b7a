<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.example.notes"
    android:versionCode="42" android:versionName="@string/version">
    <uses-sdk android:minSdkVersion="21" android:targetSdkVersion="27" />
    <uses-permission android:name="android.permission.INTERNET" />
    <application android:name=".NotesApp" android:label="@string/title" android:allowBackup="false">
        <meta-data android:name="key" android:value="secret" />
        <meta-data android:name="count" android:value="7" />
        <meta-data android:name="ratio" android:value="0.5" />
        <meta-data android:name="on" android:value="true" />
        <meta-data android:name="title" android:value="@string/title" />
        <meta-data android:name="list" android:resource="@array/planets" />
    </application>
</manifest>
