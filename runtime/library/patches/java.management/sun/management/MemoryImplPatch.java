package sun.management;

import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import jdk.internal.core.Refusal;

/** The heap is one pool, with no beans for its parts. */
final class MemoryImplPatch {
    private static MemoryPoolMXBean[] getMemoryPools0() { return new MemoryPoolMXBean[0]; }
    private static MemoryManagerMXBean[] getMemoryManagers0() { return new MemoryManagerMXBean[0]; }

    private MemoryUsage getMemoryUsage0(boolean isHeap) {
        Runtime runtime = Runtime.getRuntime();
        long total = runtime.totalMemory();
        if (isHeap) {
            return new MemoryUsage(-1, Math.max(total - runtime.freeMemory(), 0), total,
                    Math.max(total, runtime.maxMemory()));
        }
        Refusal.note("measuring the memory outside the heap");
        return new MemoryUsage(-1, 0, 0, -1);
    }
}
