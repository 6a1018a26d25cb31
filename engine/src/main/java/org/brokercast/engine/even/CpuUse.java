package org.brokercast.engine.even;

import java.util.List;

/** Counts the CPU time of some processes from now on. One that ends takes nothing back. */
final class CpuUse {
    private final long[] pids;
    private final long[] nanos;

    CpuUse(List<Long> pids) {
        this.pids = pids.stream().mapToLong(Long::longValue).toArray();
        this.nanos = pids.stream()
                .mapToLong(pid -> Kernel.tellsCpuTime() ? Kernel.cpuNanos(pid) : 0)
                .toArray();
    }

    /** The nanoseconds since the last call. */
    long more() {
        long sum = 0;
        for (int i = 0; i < pids.length; i++) {
            long used = Math.max(0, Kernel.cpuNanos(pids[i]) - nanos[i]);
            nanos[i] += used;
            sum += used;
        }
        return sum;
    }
}
