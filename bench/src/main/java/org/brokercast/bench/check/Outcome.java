package org.brokercast.bench.check;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one play went.
 *
 * @param scenario the steps that were begun
 * @param refusal what the broker turned down, if that ended the play
 */
record Outcome(
        Scenario scenario,
        Story story,
        @Nullable Fault fault,
        @Nullable String refusal,
        Map<Situation, Long> seen,
        Patience patience) {
    boolean completed() {
        return fault == null && refusal == null;
    }

    boolean breaks(Rule rule) {
        return fault != null && fault.rule() == rule;
    }

    Outcome with(Fault other) {
        return new Outcome(scenario, story, other, null, seen, patience);
    }
}
