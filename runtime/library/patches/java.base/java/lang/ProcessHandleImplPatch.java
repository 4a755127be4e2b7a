package java.lang;

import jdk.internal.core.Host;

/** A program may know its own process, and no other. */
final class ProcessHandleImplPatch {
    private static long getCurrentPid0() { return Host.processId(); }
    private static long isAlive0(long process) { return process == Host.processId() ? 0 : -1; }
}
