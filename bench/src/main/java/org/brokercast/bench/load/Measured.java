package org.brokercast.bench.load;

import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/**
 * A load that has run, before it is judged.
 *
 * @param connected the clients that had a connection when sending ended, or that the load itself had dropped
 * @param seconds over which its messages were sent; 0 where it never got that far
 * @param cpuSeconds of the whole process, from the first message that counts until the last was settled
 * @param busy the share of a core that the busiest thread used
 * @param stoppedBy why it ended early, unless it was interrupted
 * @param workers absent where one process ran it
 */
record Measured(
        LoadPlan plan,
        Timeline timeline,
        int connected,
        double seconds,
        double cpuSeconds,
        double busy,
        @Nullable String stoppedBy,
        boolean interrupted,
        LoadResult.@Nullable OnWorkers workers) {
    boolean lostWorkers() {
        return workers != null && !workers.lost().isEmpty();
    }

    /** By how much the workers' clocks may have made each delivery look quicker or slower. */
    double clockBoundMs() {
        return workers == null || workers.clockBoundMs() == null ? 0 : workers.clockBoundMs();
    }

    Tally total() {
        return timeline.total;
    }

    static double processCpuSeconds() {
        return ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .map(time -> Units.toMs(time) / 1000)
                .orElse(0.0);
    }
}
