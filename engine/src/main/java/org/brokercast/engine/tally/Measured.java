package org.brokercast.engine.tally;

import org.jspecify.annotations.Nullable;

/**
 * A load that has run, before it is judged.
 *
 * @param connected the clients whose connection worked when sending began and after it ended, or that the load itself had dropped
 * @param seconds over which its messages were sent; 0 where it never got that far
 * @param cpuSeconds of the whole process, from the first message that counts until the last was settled
 * @param busy the share of a core that the busiest thread used
 * @param stoppedBy why it ended early, unless it was interrupted
 * @param workers absent where one process ran it
 */
public record Measured(
        LoadPlan plan,
        Timeline timeline,
        int connected,
        double seconds,
        double cpuSeconds,
        double busy,
        @Nullable String stoppedBy,
        boolean interrupted,
        @Nullable OnWorkers workers) {
    public boolean lostWorkers() {
        return workers != null && !workers.lost().isEmpty();
    }

    /** By how much the workers' clocks may have made each delivery look quicker or slower. */
    public double clockBoundMs() {
        return workers == null || workers.clockBoundMs() == null ? 0 : workers.clockBoundMs();
    }

    /** The clients without a connection. One of our own pauses may have cost some of them theirs. */
    public Bounds unconnected() {
        long missing = (long) plan.roster().clients() - connected;
        return new Bounds(Math.max(0, missing - total().own(Tally.Count.ERRORS)), missing);
    }

    /** Whether publishers could not keep their schedule within our own window, however quick the broker. */
    public boolean windowTooSmall() {
        return total().get(Tally.Count.SMALL_WINDOWS) > 0;
    }

    public Tally total() {
        return timeline.total;
    }
}
