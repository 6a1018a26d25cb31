package org.brokercast.model.lifecycle;

import java.util.function.DoubleSupplier;
import org.brokercast.model.workload.Group;

/** Says when one client's operations are due. Times are ms since the run began. */
public final class Pacer {
    private final boolean fixedRate;
    private final double phase;
    private double dueMs = Double.NaN;

    /** At a fixed rate, a uniform draw from [0, 1) places the client's operations within the period. */
    public Pacer(Group group, DoubleSupplier draws) {
        fixedRate = group.rate() != null;
        phase = fixedRate ? draws.getAsDouble() : 0;
    }

    /** Whether a step with this pause keeps to a fixed rate, so that its latency counts from when it was due. */
    public boolean timed(double pauseMs) {
        return fixedRate && pauseMs > 0;
    }

    /** When the next step is due. At a fixed rate that is in the past for a client that has fallen behind. */
    public double next(double nowMs, double pauseMs) {
        if (!timed(pauseMs)) {
            return nowMs + pauseMs;
        }
        dueMs = Double.isNaN(dueMs) ? (Math.ceil(nowMs / pauseMs - phase) + phase) * pauseMs : dueMs + pauseMs;
        return dueMs;
    }

    /** After a failure, a client gives up the operations that it is behind with. */
    public void skipBacklog() {
        dueMs = Double.NaN;
    }
}
