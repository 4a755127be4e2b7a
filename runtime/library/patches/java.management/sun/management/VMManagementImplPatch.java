package sun.management;

import jdk.internal.core.Host;

/** The counters that the VM has. Asking for another is a gap. */
final class VMManagementImplPatch {
    private static String getVersion0() { return "4.0"; }
    private static void initOptionalSupportFields() {}
    public boolean isThreadContentionMonitoringEnabled() { return false; }
    public boolean isThreadCpuTimeEnabled() { return false; }
    public boolean isThreadAllocatedMemoryEnabled() { return false; }
    public boolean getVerboseClass() { return false; }
    public boolean getVerboseGC() { return false; }
    public String getCompilerName() { return null; }
    public String[] getVmArguments0() { return new String[0]; }
    private int getProcessId() { return Host.processId(); }
    public String getVmId() { return Host.processId() + "@localhost"; }
    private long getUptime0() { return System.nanoTime() / 1_000_000; }
    public long getStartupTime() { return System.currentTimeMillis() - getUptime0(); }
    public int getAvailableProcessors() { return Runtime.getRuntime().availableProcessors(); }
    public int getLoadedClassCount() { return Host.loadedClasses(); }
    public int getLiveThreadCount() { return Thread.getAllStackTraces().size(); }

    public int getDaemonThreadCount() {
        int count = 0;
        for (Thread thread : Thread.getAllStackTraces().keySet()) count += thread.isDaemon() ? 1 : 0;
        return count;
    }
}
