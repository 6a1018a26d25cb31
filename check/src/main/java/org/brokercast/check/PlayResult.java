package org.brokercast.check;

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
        PacketLog packets,
        @Nullable Fault fault,
        @Nullable String refusal,
        Map<Situation, Long> seen,
        Timeouts timeouts) {
    boolean completed() {
        return fault == null && refusal == null;
    }

    /** Whether the broker turned down a request, and was not merely too slow for the timers. */
    boolean refused() {
        return refusal != null && !refusal.equals(PlayEnded.TOO_SLOW);
    }

    boolean breaks(Rule rule) {
        return fault != null && fault.rule() == rule;
    }

    PlayResult with(Fault other) {
        return new PlayResult(scenario, transcript, packets, other, null, seen, timeouts);
    }
}
