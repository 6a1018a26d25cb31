package org.brokercast.bench.check;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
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
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;

/** The broker under check. It plays scenarios, notices when the broker has crashed or hangs, and brings it back. */
public final class Stage implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(5);
    private static final Duration LEAST_PROBE = Duration.ofSeconds(1);

    /** How long somebody else's broker gets to come back by itself. */
    private static final Duration REVIVAL = Duration.ofSeconds(30);

    final BrokerPace pace;
    private final Supplier<Bench> starter;
    private final boolean anyProtocol;
    private final Map<Protocol, BrokerLimits> limits = new EnumMap<>(Protocol.class);
    private CheckDeadlines budget = CheckDeadlines.endless();
    private int mostQos = 2;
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
        this.pace = new BrokerPace(settings.deadline());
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

    /** Keeps the scenarios at this QoS or below, whatever the broker allows. */
    public void limitQos(int most) {
        if (most < 0 || most > 2) {
            throw new InputException("The highest QoS must be 0, 1 or 2.");
        }
        if (most != mostQos) {
            limits.clear();
        }
        mostQos = most;
    }

    /** From now on a play ends with {@link CheckDeadlines.Spent} when this budget does. */
    void keepTo(CheckDeadlines next) {
        budget = next;
    }

    /** A wait, cut short so that it ends with the budget. */
    Duration within(Duration wait) {
        return Collections.min(List.of(wait, budget.play.left()));
    }

    /** Whether the broker was found gone, without a further wait for it. */
    boolean knownLost() {
        return lost;
    }

    BrokerLimits limits(Protocol protocol) {
        return limits.computeIfAbsent(protocol, key -> new LimitProbe(this, key).run(mostQos));
    }

    /** The limits that have been found so far. */
    Optional<BrokerLimits> knownLimits(Protocol protocol) {
        return Optional.ofNullable(limits.get(protocol));
    }

    String topicPrefix() {
        return bench.settings().access().topicPrefix();
    }

    PlayResult play(Scenario scenario, Timeouts timeouts, Set<Rule> tolerated) {
        PlayResult result = new Player(
                        scenario,
                        new ScenarioConnections(bench().dialer(), scenario.protocol(), timeouts, budget),
                        tolerated,
                        pace)
                .play();
        Optional<Failure> silence = bench.dialer()
                .probe(scenario.protocol(), within(Collections.max(List.of(LEAST_PROBE, timeouts.with(Rule.CRASH)))))
                .filter(failure -> failure.kind() == Failure.Kind.CONNECTION);
        if (silence.isPresent() && budget.play.expired()) {
            throw new CheckDeadlines.Spent();
        }
        Optional<String> end = bench.broker()
                .death()
                .or(() -> silence.map(failure -> "a new client cannot connect: " + failure.message()));
        down = end.isPresent();
        return end.map(how ->
                        result.with(new Fault(Rule.CRASH, Fault.Certainty.PROVEN, "the broker goes on running", how)))
                .orElse(result);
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
        Countdown wait = new Countdown(lost ? Duration.ZERO : within(REVIVAL));
        do {
            bench.progress().update("Waiting for the broker to come back", wait.left());
            lost = bench.dialer().probe(within(bench.settings().deadline())).isPresent();
            LockSupport.parkNanos(lost ? within(LEAST_PROBE).toNanos() : 0);
            Progress.checkInterrupt();
        } while (lost && !wait.expired());
    }

    @Override
    public void close() {
        bench.close();
    }
}
