package org.brokercast.bench.check;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.brokercast.bench.Bench;
import org.brokercast.bench.Settings;
import org.brokercast.bench.broker.BrokerSpec;
import org.brokercast.bench.client.Failure;
import org.brokercast.bench.client.Limits;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;

/** The broker under check. It plays scenarios, notices when the broker has crashed or hangs, and brings it back. */
public final class Stage implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(5);
    private static final Duration LEAST_PROBE = Duration.ofSeconds(1);

    /** How long somebody else's broker gets to come back by itself. */
    private static final Duration REVIVAL = Duration.ofSeconds(30);

    final Tempo tempo;
    private final Supplier<Bench> starter;
    private final boolean anyProtocol;
    private final Map<Protocol, Abilities> abilities = new EnumMap<>(Protocol.class);
    private Bench bench;
    private boolean down;
    private boolean lost;

    /**
     * Starts the broker, with its output in {@code folder}.
     *
     * @param anyProtocol whether to speak MQTT 5 besides the settings' protocol, where the broker does
     */
    public Stage(BrokerSpec spec, Settings settings, boolean anyProtocol, Path folder, Progress progress) {
        this.starter = () -> Bench.boot(spec, settings, anyProtocol, folder, progress);
        this.anyProtocol = anyProtocol;
        this.tempo = new Tempo(settings.deadline());
        this.bench = starter.get();
        progress.note("Broker: " + bench.broker().info().phrase() + ".");
    }

    /** The deadline where the user gives none. A throttled broker gets the recorder's. */
    public static Duration usualDeadline(Cap cap) {
        return cap.limits() ? Settings.DEADLINE : DEADLINE;
    }

    /** The running broker, which is another one after a crash. */
    public Bench bench() {
        revive();
        return bench;
    }

    String brokerName() {
        return bench.broker().info().phrase();
    }

    List<Protocol> protocols() {
        Protocol spoken = bench.settings().protocol();
        return anyProtocol && spoken == Protocol.V5 ? List.of(Protocol.V311, spoken) : List.of(spoken);
    }

    /** Whether a broker that we cannot start has gone for good. */
    boolean lost() {
        revive();
        return lost;
    }

    /** What was left out of the scenarios in a protocol. */
    Optional<String> lacks(Protocol protocol) {
        return Optional.ofNullable(abilities.get(protocol))
                .map(Abilities::lacks)
                .filter(lacks -> !lacks.isEmpty())
                .map(lacks ->
                        "Not available on MQTT " + protocol + ", and left out: " + String.join(", ", lacks) + ".");
    }

    Abilities abilities(Protocol protocol) {
        return abilities.computeIfAbsent(protocol, key -> {
            Limits limits = bench().dialer().limits(protocol, bench.settings().deadline());
            // No packet declares this, and below a prefix no topic begins with $.
            String topic = "$bc/" + Names.RUN;
            Scenario trial = new Scenario(
                    protocol,
                    List.of(
                            new Step.Connect("A", true, false, new Step.Will(topic, 0, false)),
                            new Step.Subscribe("A", topic, 0),
                            new Step.Publish(
                                    "A",
                                    topic,
                                    Math.min(1, limits.maximumQos()),
                                    false,
                                    1,
                                    Step.Publish.USUAL_BYTES,
                                    false)));
            if (!bench.settings().access().topicPrefix().isEmpty()) {
                return new Abilities(limits, false);
            }
            Outcome outcome = play(trial, tempo.quick(EnumSet.allOf(Rule.class), false), Set.of());
            return new Abilities(
                    limits, outcome.refusal() == null && (outcome.fault() == null || outcome.breaks(Rule.CRASH)));
        });
    }

    Outcome play(Scenario scenario, Patience patience, Set<Rule> tolerated) {
        Outcome outcome = new Player(
                        scenario, new Switchboard(bench().dialer(), scenario.protocol(), patience), tolerated, tempo)
                .play();
        Optional<Failure> silence = bench.dialer()
                .probe(scenario.protocol(), Collections.max(List.of(LEAST_PROBE, patience.with(Rule.CRASH))))
                .filter(failure -> failure.kind() == Failure.Kind.CONNECTION);
        Optional<String> end = bench.broker()
                .death()
                .or(() -> silence.map(failure -> "a new client cannot connect: " + failure.message()));
        down = end.isPresent();
        return end.map(how ->
                        outcome.with(new Fault(Rule.CRASH, Fault.Certainty.PROVEN, "the broker goes on running", how)))
                .orElse(outcome);
    }

    private void revive() {
        if (!down) {
            return;
        }
        down = false;
        if (bench.broker().info().launched()) {
            bench.close();
            bench = starter.get();
            return;
        }
        Countdown wait = new Countdown(lost ? Duration.ZERO : REVIVAL);
        do {
            bench.progress().update("Waiting for the broker to come back", wait.left());
            lost = bench.dialer().probe(bench.settings().deadline()).isPresent();
            LockSupport.parkNanos(lost ? LEAST_PROBE.toNanos() : 0);
            Progress.checkInterrupt();
        } while (lost && !wait.expired());
    }

    @Override
    public void close() {
        bench.close();
    }
}
