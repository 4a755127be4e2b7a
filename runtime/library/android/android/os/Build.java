package android.os;

/** The version of Android that apps are told they run on. There is no device to describe. */
public class Build {
    /** Android 15. */
    public static class VERSION {
        public static final int SDK_INT = Integer.parseInt("35");
        public static final int PREVIEW_SDK_INT = 0;
        public static final String SDK = "35";
        public static final String RELEASE = "15";
        public static final String CODENAME = "REL";
    }
}
