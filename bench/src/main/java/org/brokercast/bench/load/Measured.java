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
 */
record Measured(
        LoadPlan plan,
        Timeline timeline,
        int connected,
        double seconds,
        double cpuSeconds,
        double busy,
        @Nullable String stoppedBy,
        boolean interrupted) {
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
