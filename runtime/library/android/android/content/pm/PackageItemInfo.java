package android.content.pm;

import static jdk.internal.core.android.app.ManifestElement.*;

import android.content.res.Resources;
import android.os.Bundle;
import jdk.internal.core.android.app.Apk;
import jdk.internal.core.android.app.ManifestElement;
import jdk.internal.core.android.app.ResourceValue;

/** What the manifest says of an app or of one of its components. */
public class PackageItemInfo {
    public String name;
    public String packageName;
    public int labelRes;
    public CharSequence nonLocalizedLabel;
    public int icon;
    public Bundle metaData;

    public PackageItemInfo() {}

    PackageItemInfo(ManifestElement element, int wanted) {
        name = element.className();
        packageName = Apk.packageName();
        labelRes = element.reference(LABEL);
        nonLocalizedLabel = labelRes == 0 ? element.text(LABEL) : null;
        icon = element.reference(ICON);
        if ((wanted & PackageManager.GET_META_DATA) == 0) return;
        for (ManifestElement item : element.children("meta-data")) addMetaData(item);
    }

    private void addMetaData(ManifestElement item) {
        if (metaData == null) metaData = new Bundle();
        String key = item.text(NAME);
        ResourceValue value = item.value(VALUE);
        if (item.reference(RESOURCE) != 0) metaData.putInt(key, item.reference(RESOURCE));
        else if (value == null) return;
        else if (value.type() == ResourceValue.STRING) metaData.putString(key, value.text());
        else if (value.type() == ResourceValue.BOOLEAN) metaData.putBoolean(key, value.data() != 0);
        else if (value.type() == ResourceValue.FLOAT) metaData.putFloat(key, Float.intBitsToFloat(value.data()));
        else if (value.isInteger()) metaData.putInt(key, value.data());
    }

    public CharSequence loadLabel(PackageManager manager) {
        if (nonLocalizedLabel != null) return nonLocalizedLabel;
        return labelRes != 0 ? Resources.app$().getString(labelRes).trim() : name != null ? name : packageName;
    }
}
