package org.brokercast.bench.check;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one play went.
 *
 * @param scenario the steps that were begun
 * @param refusal what the broker turned down, if that ended the play
 */
record PlayResult(
        Scenario scenario,
        Transcript transcript,
        @Nullable Fault fault,
        @Nullable String refusal,
        Map<Situation, Long> seen,
        Timeouts timeouts) {
    boolean completed() {
        return fault == null && refusal == null;
    }

    boolean breaks(Rule rule) {
        return fault != null && fault.rule() == rule;
    }

    PlayResult with(Fault other) {
        return new PlayResult(scenario, transcript, other, null, seen, timeouts);
    }
}
