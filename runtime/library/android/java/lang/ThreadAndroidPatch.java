package java.lang;

import jdk.internal.core.android.Frames;

abstract class ThreadAndroidPatch {
    private native StackTraceElement[] getStackTrace$();

    public StackTraceElement[] getStackTrace() {
        return (Object) this == Thread.currentThread() ? Frames.belowVmStack(getStackTrace$()) : getStackTrace$();
    }

    @Override
    public String toString() {
        Thread self = (Thread) (Object) this;
        ThreadGroup group = self.getThreadGroup();
        String groupName = group == null ? "" : group.getName();
        return "Thread[" + self.getName() + "," + self.getPriority() + "," + groupName + "]";
    }
}
