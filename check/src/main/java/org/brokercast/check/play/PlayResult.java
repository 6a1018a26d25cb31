package org.brokercast.check.play;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.brokercast.check.oracle.PlayEnded;
import org.brokercast.check.packets.PacketLog;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Situation;
import org.jspecify.annotations.Nullable;

/**
 * How one play went.
 *
 * @param scenario the steps that were begun
 * @param story those steps in sentences, with what the clients heard
 * @param end absent where it reached its last step
 */
public record PlayResult(
        Scenario scenario,
        List<String> story,
        PacketLog log,
        @Nullable PlayEnded end,
        Map<Situation, Long> seen,
        Timeouts timeouts) {
    public boolean completed() {
        return end == null;
    }

    /** What the broker turned down, if that ended the play. */
    public Optional<String> refusal() {
        return Optional.ofNullable(end).map(ended -> ended.refusal);
    }

    public boolean faulty() {
        return end != null && end.fault != null;
    }

    /** Only of a play that is {@link #faulty}. */
    public Fault fault() {
        return Objects.requireNonNull(Objects.requireNonNull(end).fault);
    }

    public boolean breaks(Rule rule) {
        return faulty() && fault().rule() == rule;
    }

    /** What came in the place of what its fault expected. */
    public String came() {
        return Objects.requireNonNullElse(
                fault().came(), "nothing within " + Timeouts.inSeconds(timeouts.with(fault().rule())));
    }

    /** The packets that led to its fault. The pings are among them only where the fault is about them. */
    public List<PacketLog.Packet> packets() {
        boolean pings = fault().statement().in5().equals(BrokerAnswers.PONG)
                || scenario.extras().contains(Rule.KEEP_ALIVE);
        return log.packets(scenario.protocol(), pings);
    }

    PlayResult with(Fault other) {
        return new PlayResult(scenario, story, log, new PlayEnded(other), seen, timeouts);
    }
}
