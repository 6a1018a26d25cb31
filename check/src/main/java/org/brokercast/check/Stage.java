package org.brokercast.check;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.mqtt.BrokerVersion;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** The broker under check. It plays scenarios, notices when the broker has crashed or hangs, and brings it back. */
public final class Stage implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(5);
    private static final Duration LEAST_PROBE = Duration.ofSeconds(1);

    /** How long somebody else's broker gets to come back by itself. */
    private static final Duration REVIVAL = Duration.ofSeconds(30);

    final PlayMode mode = new PlayMode();
    final BrokerPace pace;
    private final boolean durable;
    private final Supplier<Bench> starter;
    private final boolean anyProtocol;
    private final Map<Protocol, BrokerLimits> limits = new EnumMap<>(Protocol.class);
    private CheckDeadlines budget = CheckDeadlines.endless();
    private int mostQos = 2;
    private Set<Area> areas = Set.of(Area.BASICS);
    private @Nullable String askedVersion;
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
        this.durable = spec.durable();
        this.pace = new BrokerPace(settings.deadline());
        this.bench = starter.get();
        progress.note("Broker: " + bench.broker().info().phrase() + ".");
    }

    /** The deadline where the user gives none. A throttled broker gets the recorder's. */
    public static Duration usualDeadline(Cap cap) {
        return cap.limits() ? Defaults.DEADLINE : DEADLINE;
    }

    /** The running broker, which is another one after a crash. */
    public Bench bench() {
        revive();
        return bench;
    }

    String brokerName() {
        return bench.broker().info().phrase();
    }

    /** Asks somebody else's broker for its version. One that we started has been asked. */
    public void askVersion() {
        if (!launched() && brokerVersion().isEmpty()) {
            askedVersion = BrokerVersion.ask(bench().dialer()).orElse(null);
        }
    }

    Optional<String> brokerVersion() {
        return bench.broker().info().knownVersion().or(() -> Optional.ofNullable(askedVersion));
    }

    boolean launched() {
        return bench.broker().info().launched();
    }

    /** Why the broker cannot be expected to keep its state over a restart, if that is so. */
    Optional<String> restartObstacle() {
        return !launched()
                ? Optional.of("a broker that Brokercast starts")
                : !durable
                        ? Optional.of("--durable")
                        : Optional.of("an uncapped broker")
                                .filter(any -> bench.settings().cap().limits());
    }

    /** Makes the limits cover the options of these areas. */
    void cover(Set<Area> wanted) {
        if (!areas.equals(wanted)) {
            limits.clear();
        }
        areas = wanted;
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

    /** Runs work within a budget, at whose end a play ends with {@link CheckDeadlines.Spent}. Returns whether it came to that. */
    boolean spends(Duration time, Runnable work) {
        budget = new CheckDeadlines(time);
        try {
            work.run();
            return false;
        } catch (CheckDeadlines.Spent spent) {
            return true;
        } finally {
            budget = CheckDeadlines.endless();
        }
    }

    CheckDeadlines budget() {
        return budget;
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
        return limits.computeIfAbsent(protocol, key -> new LimitProbe(this, key).run(mostQos, areas));
    }

    /** The limits that have been found so far. */
    Optional<BrokerLimits> knownLimits(Protocol protocol) {
        return Optional.ofNullable(limits.get(protocol));
    }

    String topicPrefix() {
        return bench.settings().access().topicPrefix();
    }

    /** Makes the next play bring the broker back. No other thread may be playing. */
    void markDown() {
        down = true;
    }

    ScenarioConnections connections(Protocol protocol, Timeouts timeouts) {
        return new ScenarioConnections(
                bench().dialer(),
                protocol,
                timeouts,
                budget,
                knownLimits(protocol).map(BrokerLimits::receiveMaximum).orElse(ScenarioClient.MOST_IN_FLIGHT));
    }

    PlayResult play(Scenario scenario, Timeouts timeouts, Set<Rule> tolerated) {
        return play(List.of(scenario), timeouts, tolerated).get(0);
    }

    /** Plays scenarios at once. They share one restart of the broker. */
    List<PlayResult> play(List<Scenario> scenarios, Timeouts timeouts, Set<Rule> tolerated) {
        SharedRestart restart = new SharedRestart(scenarios.size(), () -> bench.restart(false));
        List<Supplier<PlayResult>> plays = new ArrayList<>();
        for (Scenario scenario : scenarios) {
            Player player =
                    new Player(scenario, connections(scenario.protocol(), timeouts), tolerated, pace, restart::await);
            plays.add(() -> {
                try {
                    return player.play();
                } finally {
                    restart.arriveAndDeregister();
                }
            });
        }
        if (plays.size() == 1) {
            return List.of(withHealth(plays.get(0).get(), mode.sideBySide()));
        }
        try (Lanes lanes = new Lanes()) {
            List<PlayResult> results = plays.stream().map(lanes::start).toList().stream()
                    .map(Lanes::await)
                    .toList();
            withHealth(results.get(0), true);
            return results;
        }
    }

    /** The result of a play, or a crash in its place. */
    private PlayResult withHealth(PlayResult result, boolean oneOfSeveral) {
        Timeouts timeouts = result.timeouts();
        Optional<Failure> silence = bench.dialer()
                .probe(
                        result.scenario().protocol(),
                        within(Collections.max(
                                List.of(LEAST_PROBE, oneOfSeveral ? timeouts.deadline() : timeouts.with(Rule.CRASH)))))
                .filter(failure -> failure.kind() == Failure.Kind.CONNECTION);
        if (silence.isPresent() && budget.play.expired()) {
            throw new CheckDeadlines.Spent();
        }
        Optional<String> death = bench.broker().death();
        Optional<PlayResult> crash = death.or(
                        () -> silence.map(failure -> "a new client cannot connect: " + failure.message()))
                .map(how ->
                        result.with(new Fault(Rule.CRASH, Fault.Certainty.PROVEN, "the broker goes on running", how)));
        if (crash.isPresent() && oneOfSeveral) {
            throw new PlayMode.Disturbed(crash.get(), death.isPresent());
        }
        down = crash.isPresent();
        return crash.orElse(result);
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
