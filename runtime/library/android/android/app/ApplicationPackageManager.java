package android.app;

import android.content.pm.PackageManager;

public class ApplicationPackageManager extends PackageManager {
    ApplicationPackageManager() {}
}
