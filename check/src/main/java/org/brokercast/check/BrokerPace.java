package org.brokercast.check;

import java.time.Duration;
import java.util.Set;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.brokercast.model.Percentiles;
import org.brokercast.model.Units;

/** Learns how quickly a broker answers, so that waits are short on a fast one and long enough on a throttled one. */
final class BrokerPace {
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

    synchronized Timeouts quick(Set<Rule> hasty, boolean careful) {
        return new Timeouts(
                deadline,
                brief(),
                hasty,
                within(LEAST_GRACE_MS, 2 * Percentiles.estimate(stepMs.getValues(), 90)),
                careful);
    }

    /** For the play that decides whether a fault is reported. */
    synchronized Timeouts thorough() {
        return new Timeouts(deadline, deadline, Set.of(), brief(), true);
    }

    private Duration brief() {
        return within(LEAST_BRIEF_MS, 3 * Percentiles.estimate(stepMs.getValues(), 98));
    }

    private Duration within(double leastMs, double wantedMs) {
        return Units.ofMs(Math.min(Units.toMs(deadline), Math.max(leastMs, wantedMs)));
    }
}
