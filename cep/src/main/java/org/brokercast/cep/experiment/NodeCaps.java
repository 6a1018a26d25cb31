package org.brokercast.cep.experiment;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.brokercast.cep.pattern.EventPattern;
import org.brokercast.cep.pattern.PartialMatches;
import org.brokercast.cep.scenario.NodeEntry;
import org.brokercast.engine.broker.process.CappedProcess;
import org.brokercast.engine.cap.Canary;
import org.brokercast.engine.cap.SteadyCap;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.SpeedControl;

/** The caps of a rig's nodes, which follow the machine's speed as a broker's cap does. */
final class NodeCaps implements AutoCloseable {
    private static final int CANARY_MATCHES = 64_000;
    private static final int CANARY_EVENTS = 2;

    private final Optional<Canary> canary;
    private final List<SteadyCap> steady = new ArrayList<>();
    private SpeedControl control;

    /** Made before the warm-up, which the reference speed is taken over. */
    NodeCaps(List<NodeEntry> nodes, SpeedControl wanted) {
        this.canary =
                nodes.stream().anyMatch(node -> node.cpu().limits()) ? Canary.start(matching()) : Optional.empty();
        this.control = canary.isPresent() ? wanted : SpeedControl.FIXED;
    }

    /** A node spends most of its time on partial matches, and a busy machine slows that down more than work on sockets. */
    private static Runnable matching() {
        PartialMatches matches =
                new PartialMatches(new EventPattern(false, List.of(0, 1), Duration.ofDays(1)), CANARY_MATCHES);
        matches.replay(Map.of(0, 2.0 * CANARY_MATCHES / Duration.ofDays(1).toSeconds()), 0);
        return () -> {
            for (int i = 0; i < CANARY_EVENTS; i++) {
                matches.offer(0, 0);
            }
        };
    }

    void apply(CappedProcess process, Cap cap, Duration mostRest) {
        Optional<SteadyCap> own = canary.map(running -> new SteadyCap(running, control, mostRest));
        own.ifPresent(steady::add);
        process.limit(cap);
        own.ifPresent(held -> {
            control = held.control();
            held.hold(cap, quota -> process.adjust(halfWay(cap, quota)), Optional::empty);
        });
    }

    /**
     * The canary's cost swings about twice as far as that of a busy node's work.
     * A quota that followed it all the way would add more scatter than it takes out.
     */
    static Cap halfWay(Cap cap, Cap quota) {
        return cap.withPercent(Math.rint(1000 * Math.sqrt(cap.percent() * quota.percent())) / 1000);
    }

    /** With the reference speed, once a cap is applied. */
    SpeedControl control() {
        return control;
    }

    @Override
    public void close() {
        steady.forEach(SteadyCap::close);
        canary.ifPresent(Canary::close);
    }
}
