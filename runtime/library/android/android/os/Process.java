package android.os;

import jdk.internal.core.Host;
import jdk.internal.core.android.app.Device;

/** The process that the VM runs in. */
public class Process {
    public static final int THREAD_PRIORITY_DEFAULT = 0;
    public static final int THREAD_PRIORITY_BACKGROUND = 10;

    public static int myPid() { return Host.processId(); }
    public static int myUid() { return Integer.parseInt(Device.require("app.uid")); }
    public static boolean is64Bit() { return Build.CPU_ABI.contains("64"); }

    /** A priority is a hint to the scheduler, which the VM does not pass on. */
    public static void setThreadPriority(int priority) {}
}
