package org.brokercast.check.play;

import java.time.Duration;
import java.util.Set;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.brokercast.check.standard.Rule;
import org.brokercast.model.Percentiles;
import org.brokercast.model.Units;

/** Learns how quickly a broker answers, so that waits are short on a fast one and long enough on a throttled one. */
public final class BrokerPace {
    private static final int REMEMBERED_STEPS = 200;
    private static final double LEAST_GRACE_MS = 10;
    private static final double LEAST_BRIEF_MS = 150;

    private final DescriptiveStatistics stepMs = new DescriptiveStatistics(REMEMBERED_STEPS);
    private final Duration deadline;

    BrokerPace(Duration deadline) {
        this.deadline = deadline;
        stepMs.addValue(0);
    }

    synchronized void stepTook(Duration time) {
        stepMs.addValue(Units.toMs(time));
    }

    public synchronized Timeouts quick(Set<Rule> hasty, boolean careful) {
        Duration grace = within(LEAST_GRACE_MS, 2 * Percentiles.estimate(stepMs.getValues(), 90));
        return new Timeouts(deadline, brief(), hasty, grace, careful);
    }

    /** For the play that decides whether a fault is reported. */
    public synchronized Timeouts thorough() {
        return new Timeouts(deadline, deadline, Set.of(), brief(), true);
    }

    private Duration brief() {
        return within(LEAST_BRIEF_MS, 3 * Percentiles.estimate(stepMs.getValues(), 98));
    }

    private Duration within(double leastMs, double wantedMs) {
        return Units.ofMs(Math.min(Units.toMs(deadline), Math.max(leastMs, wantedMs)));
    }
}
